package gcl.grid;

import gcl.geometry.ProcessGrid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses the process grid that keeps columns whole, then leaves the fewest ranks idle, then has
 * the least halo surface.
 */
final class ProcessGridChooser {
  /**
   * What is known of one axis.
   *
   * @param ranks the number that the user gave, or 0
   * @param lines the ghost lines of both sides
   */
  record AxisRequest(int cells, int ranks, int lines) {
    private boolean cutsColumns(int parts) {
      return ranks == 0 && lines == 0 && parts > 1;
    }
  }

  private static final AxisRequest ABSENT = new AxisRequest(1, 1, 0);

  /** So many process grids are tried for a mask, with at most so many boxes for each rank. */
  private static final int TRIALS = 32;

  private static final int MOST_BOXES_FOR_A_RANK = 8;

  private final AxisRequest x;
  private final AxisRequest y;
  private final AxisRequest z;

  private ProcessGridChooser(List<AxisRequest> axes) {
    x = axes.get(0);
    y = axes.size() > 1 ? axes.get(1) : ABSENT;
    z = axes.size() > 2 ? axes.get(2) : ABSENT;
  }

  static ProcessGrid choose(int ranks, List<AxisRequest> axes) {
    return new ProcessGridChooser(axes).best(ranks, ranks).orElseThrow(() -> misfit(ranks, axes));
  }

  /**
   * Returns process grids to try if only a share of the cells are active. They have as many boxes
   * as there are ranks, or more.
   */
  static List<ProcessGrid> withGaps(int ranks, double activeShare, List<AxisRequest> axes) {
    var chooser = new ProcessGridChooser(axes);
    if (axes.stream().allMatch(axis -> axis.ranks > 0)) {
      return List.of(new ProcessGrid(chooser.x.ranks, chooser.y.ranks, chooser.z.ranks));
    }
    double more = ranks * (Math.min(1 / activeShare, MOST_BOXES_FOR_A_RANK) - 1);
    IntUnaryOperator most = trial -> ranks + (int) Math.ceil(more * trial / TRIALS);
    List<ProcessGrid> grids = new ArrayList<>(chooser.best(ranks, ranks).stream().toList());
    for (int trial = 0; trial < TRIALS; trial++) {
      chooser
          .best(most.applyAsInt(trial) + 1, most.applyAsInt(trial + 1))
          .filter(grid -> chooser.idleRanks(grid) == 0)
          .ifPresent(grids::add);
    }
    return grids.isEmpty() ? List.of(choose(ranks, axes)) : grids;
  }

  /** Returns the best of the process grids with {@code fewest} to {@code most} boxes. */
  private Optional<ProcessGrid> best(int fewest, int most) {
    return IntStream.rangeClosed(fewest, most)
        .mapToObj(boxes -> candidates(new ProcessGrid(boxes, 1, 1).ranks()))
        .flatMap(List::stream)
        .min(
            Comparator.comparing(this::cutsColumns)
                .thenComparingDouble(this::idleRanks)
                .thenComparingDouble(grid -> surface(grid, AxisRequest::lines))
                .thenComparingDouble(grid -> surface(grid, _ -> 1))
                .thenComparingInt(ProcessGrid::x) // a cut across x makes short rows
                .thenComparingInt(ProcessGrid::y));
  }

  private List<ProcessGrid> candidates(int ranks) {
    List<ProcessGrid> grids = new ArrayList<>();
    for (int px : options(ranks, x)) {
      for (int py : options(ranks / px, y)) {
        int pz = ranks / px / py;
        if (z.ranks == 0 || z.ranks == pz) {
          grids.add(new ProcessGrid(px, py, pz));
        }
      }
    }
    return grids;
  }

  private static int[] options(int ranks, AxisRequest axis) {
    return IntStream.rangeClosed(1, (int) Math.sqrt(ranks))
        .filter(n -> ranks % n == 0)
        .flatMap(n -> IntStream.of(n, ranks / n))
        .filter(n -> axis.ranks == 0 || axis.ranks == n)
        .toArray();
  }

  /**
   * Returns whether an axis with no halo is cut where one with a halo could be instead. A solver
   * that asks for no ghosts along an axis most often works through it in columns.
   */
  private boolean cutsColumns(ProcessGrid grid) {
    return Stream.of(x, y, z).anyMatch(axis -> axis.ranks == 0 && axis.lines > 0)
        && (x.cutsColumns(grid.x()) || y.cutsColumns(grid.y()) || z.cutsColumns(grid.z()));
  }

  private double idleRanks(ProcessGrid grid) {
    return grid.ranks()
        - (double) Math.min(grid.x(), x.cells)
            * Math.min(grid.y(), y.cells)
            * Math.min(grid.z(), z.cells);
  }

  /** Returns the cells along all cuts, each cut being as thick as {@code lines} says. */
  private double surface(ProcessGrid grid, ToIntFunction<AxisRequest> lines) {
    return (grid.x() - 1.0) * lines.applyAsInt(x) * y.cells * z.cells
        + (grid.y() - 1.0) * lines.applyAsInt(y) * x.cells * z.cells
        + (grid.z() - 1.0) * lines.applyAsInt(z) * x.cells * y.cells;
  }

  private static IllegalArgumentException misfit(int ranks, List<AxisRequest> axes) {
    String given =
        axes.stream().map(a -> a.ranks == 0 ? "?" : "" + a.ranks).collect(Collectors.joining("x"));
    return new IllegalArgumentException(
        "a process grid of %s does not fit %d ranks; make its product %d"
            .formatted(given, ranks, ranks));
  }
}
