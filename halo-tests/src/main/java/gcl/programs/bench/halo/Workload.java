package gcl.programs.bench.halo;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.ProcessGrid;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.memory.ScalarType;
import java.util.List;
import java.util.stream.Stream;

/**
 * One shape to time. Corners are exchanged, and an axis with a halo is periodic.
 *
 * @param owned the cells of each rank
 * @param fields the fields of each handler
 * @param order the axes, fastest first
 * @param arrays whether the fields lie in the user's arrays
 */
record Workload(
    String name,
    Box owned,
    Halo halo,
    int fields,
    ProcessGrid ranks,
    int handlers,
    ScalarType type,
    List<Axis> order,
    boolean arrays) {

  /** Is {@code CommTest --nprocx=2 --l2dim}, nearly all of which is copies within a rank. */
  static final Workload SLICE = standard("slice", Box.of(61, 1, 60), Halo.of(3, 3, 0), 50, X);

  static final List<Workload> STANDARD =
      List.of(
          standard("cosmo-x", Box.of(64, 112, 60), Halo.of(3, 3, 0), 50, X),
          standard("cosmo-y", Box.of(128, 56, 60), Halo.of(3, 3, 0), 50, Y),
          standard("cube", Box.of(128, 128, 128), Halo.of(1), 1, X),
          standard("small", Box.of(16, 16, 8), Halo.of(1), 1, X),
          standard("flat", Box.of(64, 112, 1), Halo.of(3, 3, 0), 50, X),
          SLICE);

  private static Workload standard(String name, Box owned, Halo halo, int fields, Axis split) {
    var ranks = new ProcessGrid(split == X ? 2 : 1, split == Y ? 2 : 1, 1);
    return new Workload(
        name, owned, halo, fields, ranks, 1, ScalarType.DOUBLE, List.of(X, Y, Z), false);
  }

  GridSpec grid() {
    return Grid.of(cells(X), cells(Y), cells(Z))
        .periodic(Stream.of(X, Y, Z).filter(axis -> halo.minus(axis) > 0).toArray(Axis[]::new))
        .halo(halo)
        .ranks(ranks.x(), ranks.y(), ranks.z());
  }

  /** Returns whether some ghosts along an axis come from beyond the nearest rank's cells. */
  boolean isWide(Axis axis) {
    return halo.minus(axis) > owned.size(axis);
  }

  /** Returns the cells of the whole grid along an axis. */
  int cells(Axis axis) {
    return (int) Math.min((long) owned.size(axis) * ranks.size(axis), Integer.MAX_VALUE);
  }

  /** Returns the size of one rank's ghosts. */
  double ghostBytes() {
    return (double) (owned.grow(halo).cells() - owned.cells()) * fields * handlers * type.bytes();
  }

  /** Returns the size of one rank's fields. */
  double fieldBytes() {
    Box all = owned.grow(halo);
    return (double) all.size(X) * all.size(Y) * all.size(Z) * fields * handlers * type.bytes();
  }
}
