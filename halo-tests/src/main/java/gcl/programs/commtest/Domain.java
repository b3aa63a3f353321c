package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.ProcessGrid;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.Flag;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The whole field, in COSMO's terms. The library's cell 0 lies {@code nblines} cells inside it.
 *
 * @param ie cells in x, with the boundary lines on both sides; likewise {@code je} in y
 * @param exchanged how many of the {@code nblines} ghost lines are exchanged
 * @param slice whether this is the two-dimensional test
 */
record Domain(
    int ie,
    int je,
    int ke,
    int nblines,
    int exchanged,
    boolean periodicX,
    boolean periodicY,
    boolean slice) {

  static Domain of(Arguments arguments) {
    int nblines = arguments.count(CommTestFlags.NBLINES, 0);
    int exchanged = arguments.integer(CommTestFlags.NBL_EXCHG, 0).orElse(Math.min(3, nblines));
    if (exchanged > nblines) {
      throw new IllegalArgumentException(
          "--nbl_exchg=%d exchanges more lines than --nblines=%d allocates; lower it, or raise --nblines"
              .formatted(exchanged, nblines));
    }
    boolean slice = arguments.has(CommTestFlags.L2DIM);
    int ie = length(arguments, CommTestFlags.IE, nblines);
    int je = slice ? 2 * nblines + 1 : length(arguments, CommTestFlags.JE, nblines);
    if (slice) {
      requireForSlice(arguments, CommTestFlags.JE, je);
      requireForSlice(arguments, CommTestFlags.NPROCY, 1);
    }
    return new Domain(
        ie,
        je,
        arguments.count(CommTestFlags.KE),
        nblines,
        exchanged,
        arguments.has(CommTestFlags.LPERI_X),
        arguments.has(CommTestFlags.LPERI_Y) || slice,
        slice);
  }

  private static int length(Arguments arguments, Flag flag, int nblines) {
    int length = arguments.count(flag);
    if (length <= 2L * nblines) {
      throw new IllegalArgumentException(
          "%s=%d leaves no cell between %d boundary lines on each side; make it at least %d, or lower --nblines"
              .formatted(flag, length, nblines, 2L * nblines + 1));
    }
    return length;
  }

  private static void requireForSlice(Arguments arguments, Flag flag, int value) {
    int given = arguments.integer(flag, 1).orElse(value);
    if (given != value) {
      throw new IllegalArgumentException(
          "--l2dim is a slice of one row, so %s must be %d, not %d; leave out %s or --l2dim"
              .formatted(flag, value, given, flag));
    }
  }

  /** Returns the number of owned cells along an axis, which is also its period. */
  int cells(Axis axis) {
    return switch (axis) {
      case X -> ie - 2 * nblines;
      case Y -> je - 2 * nblines;
      case Z -> ke;
    };
  }

  boolean periodic(Axis axis) {
    return axis == X ? periodicX : axis == Y && periodicY;
  }

  /** Returns the position that users read for an x or y index: from 1, boundary lines included. */
  int position(int index) {
    return index + nblines + 1;
  }

  /** Returns the number of a cell in the whole field, boundary lines included. */
  long number(int tracer, int i, int j, int k) {
    long row = j + nblines + je * (k + (long) ke * tracer);
    return i + nblines + ie * row;
  }

  /** Returns the grid; 0 ranks along an axis leaves their number to the library. */
  GridSpec grid(int nprocx, int nprocy) {
    return Grid.of(cells(X), cells(Y), ke)
        .periodic(Stream.of(X, Y).filter(this::periodic).toArray(Axis[]::new))
        .halo(Halo.of(nblines, nblines, 0))
        .ranks(nprocx, nprocy, 1);
  }

  /** Decomposes over the process grid that the flags give, or one chosen for {@code ranks}. */
  Decomposition decompose(Arguments arguments, OptionalInt ranks) {
    if (ranks.isPresent()
        && !arguments.has(CommTestFlags.NPROCX)
        && !arguments.has(CommTestFlags.NPROCY)) {
      Decomposition chosen = grid(0, slice ? 1 : 0).decompose(ranks.getAsInt());
      requireCellsFor(chosen.processGrid().x(), chosen.processGrid().y());
      return chosen;
    }
    int nprocx = arguments.count(CommTestFlags.NPROCX);
    int nprocy = arguments.count(CommTestFlags.NPROCY);
    requireCellsFor(nprocx, nprocy);
    return grid(nprocx, nprocy).decompose(new ProcessGrid(nprocx, nprocy, 1).ranks());
  }

  private void requireCellsFor(int nprocx, int nprocy) {
    if (nprocx > cells(X) || nprocy > cells(Y)) {
      throw new IllegalArgumentException(
          "%d x %d ranks cannot each have some of the %d x %d cells inside the boundary lines; use fewer ranks, or raise %s"
              .formatted(
                  nprocx,
                  nprocy,
                  cells(X),
                  cells(Y),
                  nprocx > cells(X) ? CommTestFlags.IE : CommTestFlags.JE));
    }
  }
}
