package gcl.global;

import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.geometry.Halo;
import gcl.geometry.Pivot;
import gcl.geometry.Split;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.internal.field.GridAccess;
import gcl.internal.field.IndexSpace;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Describes grids that derive from an open one: the levels of multigrid, and the other side of a
 * {@link Redistribution}. Each keeps the joined edges, the device and, unless it says otherwise,
 * the halo, and is to be opened on the same communicator. Nothing here is collective.
 */
public final class Grids {
  private Grids() {}

  /** Halves all axes that have more than one cell. See {@link #halved(Grid, Axis...)}. */
  public static GridSpec halved(Grid fine) {
    Decomposition all = boxes(fine);
    Axis[] axes = all.axes().stream().filter(a -> all.split(a).cells() > 1).toArray(Axis[]::new);
    return halved(fine, axes.length == 0 ? new Axis[] {Axis.X} : axes);
  }

  /**
   * Describes the grid with half as many cells along these axes, rounded down. Coarse cell {@code
   * j} goes to the owner of fine cell {@code 2j + 1}, so restriction and prolongation between cells
   * need only the rank's own values and one line of ghosts.
   *
   * @throws IllegalArgumentException if a rank would have fine cells but no coarse ones.
   *     {@linkplain #merged Merging} {@code fine} to at least 2 cells prevents that
   */
  public static GridSpec halved(Grid fine, Axis... axes) {
    Decomposition all = withoutGaps(fine);
    List<Axis> chosen = List.of(axes);
    for (Axis axis : chosen) {
      if (all.split(axis).cells() == 1) {
        throw new IllegalArgumentException(
            "the %s has one cell in %s, which cannot be halved; stop coarsening that axis"
                .formatted(fine, axis));
      }
    }
    return placedLike(
        fine,
        like(
            fine,
            axis ->
                chosen.contains(axis) ? halves(all.split(axis), axis) : sizes(all.split(axis))));
  }

  /**
   * Describes the same cells on fewer ranks, so that a rank has none or at least {@code leastCells}
   * along each axis that is that long. An axis that is split like that already stays as it is.
   */
  public static GridSpec merged(Grid grid, int leastCells) {
    if (leastCells < 1) {
      throw new IllegalArgumentException(
          "a grid cannot be merged to %d cells on a rank; give at least 1".formatted(leastCells));
    }
    return placedLike(grid, like(grid, axis -> merge(withoutGaps(grid).split(axis), leastCells)));
  }

  /** Describes the same cells, all on one rank and with no halo. */
  public static GridSpec onRank(Grid grid, int rank) {
    return placedLike(grid, onRank(grid, rank, Axis.X));
  }

  /**
   * Lines the ranks up along one axis, so that a field that has it is not replicated. It is on the
   * host.
   */
  static GridSpec onRank(Grid grid, int rank, Axis line) {
    int ranks = grid.communicator().size();
    if (rank < 0 || rank >= ranks) {
      throw new IllegalArgumentException(
          "the %s has no rank %d; use one from 0 to %d".formatted(grid, rank, ranks - 1));
    }
    Function<Axis, int[]> sizes =
        axis -> {
          int[] parts = new int[axis == line ? ranks : 1];
          parts[axis == line ? rank : 0] = grid.decomposition().split(axis).cells();
          return parts;
        };
    return like(grid, sizes).halo(Halo.NONE);
  }

  static GridSpec of(int[] cells) {
    return switch (cells.length) {
      case 1 -> Grid.of(cells[0]);
      case 2 -> Grid.of(cells[0], cells[1]);
      default -> Grid.of(cells[0], cells[1], cells[2]);
    };
  }

  private static int[] halves(Split fine, Axis axis) {
    int[] sizes = new int[fine.parts()];
    for (int part = 0; part < sizes.length; part++) {
      sizes[part] = fine.end(part) / 2 - fine.begin(part) / 2;
      if (sizes[part] == 0 && fine.end(part) > fine.begin(part)) {
        throw new IllegalArgumentException(
            ("the ranks that own just index %d in %s would get no coarse cell, and so no ghosts to"
                    + " interpolate from; halve a grid from Grids.merged(grid, 2)")
                .formatted(fine.begin(part), axis));
      }
    }
    return sizes;
  }

  /** Spreads the parts that are left over all ranks, so that every host keeps some. */
  private static int[] merge(Split split, int leastCells) {
    int[] sizes = sizes(split);
    if (IntStream.of(sizes).allMatch(size -> size == 0 || size >= leastCells)) {
      return sizes;
    }
    int busy = (int) IntStream.of(sizes).filter(size -> size > 0).count();
    int[] fewer = sizes(Split.even(split.cells(), Math.clamp(split.cells() / leastCells, 1, busy)));
    int[] merged = new int[sizes.length];
    for (int n = 0; n < fewer.length; n++) {
      merged[(int) ((long) n * merged.length / fewer.length)] = fewer[n];
    }
    return merged;
  }

  private static int[] sizes(Split split) {
    return IntStream.range(0, split.parts()).map(n -> split.end(n) - split.begin(n)).toArray();
  }

  private static Decomposition withoutGaps(Grid grid) {
    if (boxes(grid).hasGaps()) {
      throw new IllegalArgumentException(
          "the %s cannot be halved or merged, as its mask has left gaps; open it with weights alone"
              .formatted(grid));
    }
    return boxes(grid);
  }

  private static Decomposition boxes(Grid grid) {
    if (GridAccess.state(grid).space() instanceof IndexSpace.Block) {
      throw new IllegalArgumentException("no grid derives from a block; open another BlockGrid");
    }
    return GridAccess.state(grid)
        .space()
        .global()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "no grid derives from a mesh, whose indices are local; open another Mesh"));
  }

  private static GridSpec like(Grid grid, Function<Axis, int[]> sizes) {
    Decomposition all = boxes(grid);
    List<int[]> splits = all.axes().stream().map(sizes).toList();
    int[] cells = splits.stream().mapToInt(split -> IntStream.of(split).sum()).toArray();
    GridSpec spec = of(cells);
    for (Axis axis : all.axes()) {
      spec = spec.split(axis, splits.get(axis.index()));
    }
    Edges edges = all.edges();
    for (Edges.Shift shift : edges.shifts()) {
      long scaled = (long) shift.cells() * cells[shift.along().index()];
      int before = all.split(shift.along()).cells();
      requireKept(scaled % before == 0, grid, "its shift would be no whole number of cells");
      spec = spec.shifted(shift.across(), shift.along(), (int) (scaled / before));
    }
    boolean isSameSize =
        cells[0] == all.domain().x1() && (cells.length < 2 || cells[1] == all.domain().y1());
    requireKept(isSameSize || edges.fold().orElse(Pivot.F) == Pivot.F, grid, "its fold would move");
    spec = edges.fold().map(spec::fold).orElse(edges.hasPoles() ? spec.poles() : spec);
    return spec.periodic(edges.periodic().toArray(Axis[]::new)).halo(grid.halo());
  }

  private static void requireKept(boolean isKept, Grid grid, String otherwise) {
    if (!isKept) {
      throw new IllegalArgumentException(
          "the %s cannot be halved, as %s; describe the coarse grid yourself"
              .formatted(grid, otherwise));
    }
  }

  private static GridSpec placedLike(Grid grid, GridSpec spec) {
    return grid.device().isPresent() ? spec.accelerated() : spec;
  }
}
