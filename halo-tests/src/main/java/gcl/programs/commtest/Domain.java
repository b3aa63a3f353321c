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
import gcl.programs.commtest.Globe.Column;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The whole field, in COSMO's terms. The library's cell 0 lies {@code nblines} cells inside it.
 *
 * @param ie cells in x, with the boundary lines on both sides; likewise {@code je} in y
 * @param exchanged how many of the {@code nblines} ghost lines are exchanged
 * @param slice whether this is the two-dimensional test
 * @param globe its further seams; on the cubed sphere all else describes one tile
 */
record Domain(
    int ie,
    int je,
    int ke,
    int nblines,
    int exchanged,
    boolean periodicX,
    boolean periodicY,
    boolean slice,
    Globe globe) {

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
    Globe globe = Globe.of(arguments);
    int je =
        slice
            ? 2 * nblines + 1
            : globe == Globe.CUBED_SPHERE ? ie : length(arguments, CommTestFlags.JE, nblines);
    if (globe.wrapsInX() && ie % 2 != 0) {
      throw new IllegalArgumentException(
          "--ie=%d does not fit a grid with %s, which joins the two halves of a row; make it even"
              .formatted(ie, globe));
    }
    if (globe == Globe.CUBED_SPHERE
        && (arguments.integer(CommTestFlags.JE, 1).orElse(ie) != ie
            || exchanged > ie - 2 * nblines)) {
      throw new IllegalArgumentException(
          "the cubed sphere's tiles are square, and at least as wide as --nbl_exchg; leave out --je, and make --ie at least %d"
              .formatted(2 * nblines + exchanged));
    }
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
        arguments.has(CommTestFlags.LPERI_X) || globe.wrapsInX(),
        arguments.has(CommTestFlags.LPERI_Y) || slice,
        slice,
        globe);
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
  long number(int tracer, int tile, int i, int j, int k) {
    long row = j + nblines + je * (k + ke * (tile + (long) globe.tiles() * tracer));
    return i + nblines + ie * row;
  }

  /** Returns the column whose values belong in a column, unless it lies beyond an open edge. */
  Optional<Column> original(Column at) {
    int nx = cells(X);
    int ny = cells(Y);
    var wrapped =
        new Column(
            at.tile(),
            periodicX ? Math.floorMod(at.i(), nx) : at.i(),
            periodicY ? Math.floorMod(at.j(), ny) : at.j());
    return Optional.of(globe.across(wrapped, nx, ny))
        .filter(to -> to.i() >= 0 && to.i() < nx && to.j() >= 0 && to.j() < ny);
  }

  /** Returns whether the ghosts below or above an axis are copies. */
  boolean isJoined(Axis axis, boolean above) {
    return periodic(axis)
        || switch (globe) {
          case NONE -> false;
          case FOLD_T, FOLD_F, FOLD_U -> above;
          case POLES, CUBED_SPHERE -> true;
        };
  }

  Halo halo() {
    return Halo.of(nblines, nblines, 0);
  }

  /** Returns the grid; 0 ranks along an axis leaves their number to the library. */
  GridSpec grid(int nprocx, int nprocy) {
    return globe
        .close(Grid.of(cells(X), cells(Y), ke))
        .periodic(Stream.of(X, Y).filter(this::periodic).toArray(Axis[]::new))
        .halo(halo())
        .ranks(nprocx, nprocy, 1);
  }

  /**
   * Deals the cells out by the process grid that the flags give, or one chosen for {@code ranks}.
   */
  Subdomains decompose(Arguments arguments, OptionalInt ranks) {
    boolean isChosen =
        ranks.isPresent()
            && !arguments.has(CommTestFlags.NPROCX)
            && !arguments.has(CommTestFlags.NPROCY);
    int nprocx = isChosen ? 0 : arguments.count(CommTestFlags.NPROCX);
    int nprocy = isChosen ? (slice ? 1 : 0) : arguments.count(CommTestFlags.NPROCY);
    requireCellsFor(nprocx, nprocy);
    int inTile = isChosen ? ranks.getAsInt() : new ProcessGrid(nprocx, nprocy, 1).ranks();
    if (globe == Globe.CUBED_SPHERE) {
      return Subdomains.ofTiles(this, nprocx, nprocy, ranks.orElse(globe.tiles() * inTile));
    }
    Decomposition cut = grid(nprocx, nprocy).decompose(inTile);
    requireCellsFor(cut.processGrid().x(), cut.processGrid().y());
    return Subdomains.ofGrid(cut);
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
