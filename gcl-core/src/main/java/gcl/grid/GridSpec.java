package gcl.grid;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.geometry.Halo;
import gcl.geometry.Pivot;
import gcl.geometry.ProcessGrid;
import gcl.geometry.Split;
import gcl.internal.balance.RectilinearCuts;
import gcl.internal.field.GridState;
import gcl.internal.field.IndexSpace;
import gcl.internal.plan.EdgeConnectivity;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.SharedDevice;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The description of a grid, from {@link Grid#of}. It is immutable: each method returns a copy. */
public final class GridSpec {
  private final List<Integer> cells;

  // Changed only on a new copy, before it is returned.
  private Edges edges = Edges.OPEN;
  private Halo halo = Halo.NONE;
  private List<Integer> ranks = List.of(0, 0, 0);
  private final Map<Axis, Split> splits = new EnumMap<>(Axis.class);
  private LoadSpec loadSpec = LoadSpec.EVEN;
  private boolean accelerated;

  GridSpec(List<Integer> cells) {
    this.cells = cells;
    cells.forEach(size -> Split.even(size, 1));
  }

  /** Makes these axes wrap around, and those of earlier calls. */
  public GridSpec periodic(Axis... axes) {
    List.of(axes).forEach(this::requireAxis);
    return with(edges.withPeriodic(List.of(axes)));
  }

  /**
   * Shifts a periodic axis by whole cells along another. With {@code shifted(X, Y, d)}, the ghost
   * {@code (-1, j)} is the cell {@code (nx - 1, j + d)}, and {@code (nx, j)} is {@code (0, j - d)}.
   */
  public GridSpec shifted(Axis across, Axis along, int cells) {
    return with(edges.with(new Edges.Shift(across, along, cells)));
  }

  /**
   * Folds the northern edge onto itself, as a tripolar ocean grid does. The grid is periodic in x,
   * with an even number of cells. Some points of the last rows are then duplicates: an exchange
   * overwrites them with their originals, and sums leave them out.
   */
  public GridSpec fold(Pivot pivot) {
    return with(edges.withFold(pivot));
  }

  /**
   * Has the rows continue across both ends of y, half way round the globe. The poles lie on the
   * outer faces of the first and the last row. The grid is periodic in x, with an even number of
   * cells.
   */
  public GridSpec poles() {
    return with(edges.withPoles());
  }

  /** Gives fields this many ghost lines on every side. The default is none. */
  public GridSpec halo(int width) {
    return halo(Halo.of(width));
  }

  /** Gives fields these ghost lines. */
  public GridSpec halo(Halo widths) {
    for (Axis absent : List.of(Axis.values()).subList(cells.size(), 3)) {
      widths = widths.with(absent, 0, 0);
    }
    Halo kept = widths;
    return changed(copy -> copy.halo = kept);
  }

  /**
   * Sets the number of ranks along each axis of the grid. Those given as 0, which by default all
   * are, are chosen for the least halo surface. An axis with no halo then stays whole, unless none
   * of those axes has a halo.
   */
  public GridSpec ranks(int... counts) {
    List<Integer> given = new ArrayList<>(List.of(0, 0, 0));
    if (counts.length != cells.size()) {
      throw new IllegalArgumentException(
          "the grid has %d axes but ranks() got %d numbers; give one for each axis, 0 to have it chosen"
              .formatted(cells.size(), counts.length));
    }
    for (int n = 0; n < counts.length; n++) {
      if (counts[n] < 0) {
        throw new IllegalArgumentException(
            "an axis cannot have %d ranks; give at least 1, or 0 to have it chosen"
                .formatted(counts[n]));
      }
      given.set(n, counts[n]);
    }
    return changed(copy -> copy.ranks = List.copyOf(given));
  }

  /**
   * Splits an axis into parts of these sizes, one for each rank along it, of which some may be 0.
   * By default parts differ by one cell at most, with the larger ones in the middle.
   */
  public GridSpec split(Axis axis, int... sizes) {
    requireAxis(axis);
    Split split = Split.of(sizes);
    if (split.cells() != along(axis, cells)) {
      throw new IllegalArgumentException(
          "the split %s has %d cells but the grid has %d in %s; make them add up"
              .formatted(split, split.cells(), along(axis, cells), axis));
    }
    return changed(copy -> copy.splits.put(axis, split));
  }

  /**
   * Says which cells are active. The grid may then be cut into more boxes than there are ranks, as
   * a box with no active cell in it or in its halo gets none. Ghosts that face such a box get the
   * field's {@linkplain FieldSpec#fillValue fill value}. Without {@link #weights}, each active cell
   * weighs 1 and every other 0.
   */
  public GridSpec mask(Mask active) {
    return changed(copy -> copy.loadSpec = loadSpec.with(active));
  }

  /**
   * Moves the cuts between the ranks' boxes, so that the busiest rank has the least weight. Each
   * cut still runs through the whole grid, so {@link #inBlocks} balances better.
   */
  public GridSpec weights(Weights work) {
    return changed(copy -> copy.loadSpec = loadSpec.with(work));
  }

  /**
   * Describes the same grid as a {@link BlockGrid} of one tile, of which a rank holds any number of
   * blocks. What {@link #ranks} and {@link #split} have said does not carry over.
   */
  public BlockGridSpec inBlocks() {
    BlockGridSpec blocks =
        BlockGrid.of(cells.stream().mapToInt(size -> size).toArray())
            .halo(halo)
            .like(edges, loadSpec);
    return accelerated ? blocks.accelerated() : blocks;
  }

  /**
   * Puts the grid's fields on the device that the setting {@code device} names, or on the host if
   * it names none. Stencils, exchanges and reductions then run there. {@code get} and {@code set}
   * still work, more slowly, for start values and checks, and count as calls of the library. A
   * field {@linkplain FieldSpec#in in the user's memory} stays on the host.
   */
  public GridSpec accelerated() {
    return changed(copy -> copy.accelerated = true);
  }

  /**
   * Returns how this many ranks would share the grid, as {@link #open} would. It needs no job. If a
   * field gives the mask or the weights, it is collective over that field's ranks.
   */
  public Decomposition decompose(int rankCount) {
    return decompose(rankCount, loadSpec.summed(rankCount, List.of(domain()), cutAlong()));
  }

  /**
   * Shares the grid among a communicator's ranks. This is collective, and fails on all ranks if
   * they describe different grids. The communicator must stay open as long as the grid.
   */
  public Grid open(Communicator communicator) {
    var comm = GroupCommunicator.of(communicator);
    return comm.collective("Grid.open", () -> agree(comm));
  }

  private GridSpec with(Edges others) {
    return changed(copy -> copy.edges = others);
  }

  private GridSpec changed(Consumer<GridSpec> change) {
    var copy = new GridSpec(cells);
    copy.edges = edges;
    copy.halo = halo;
    copy.ranks = ranks;
    copy.splits.putAll(splits);
    copy.loadSpec = loadSpec;
    copy.accelerated = accelerated;
    change.accept(copy);
    return copy;
  }

  private Decomposition decompose(int rankCount, LoadSpec summed) {
    List<ProcessGridChooser.AxisRequest> requests =
        axes().stream()
            .map(a -> new ProcessGridChooser.AxisRequest(along(a, cells), ranksAlong(a), lines(a)))
            .toList();
    List<Decomposition> even =
        (summed.hasMask()
                ? ProcessGridChooser.withGaps(rankCount, summed.activeShare(domain()), requests)
                : List.of(ProcessGridChooser.choose(rankCount, requests)))
            .stream().map(this::evenly).toList();
    return summed
        .load(new EdgeConnectivity(even.getFirst()), axes(), halo)
        .map(load -> new RectilinearCuts(load, halo, splits.keySet(), rankCount).best(even))
        .orElse(even.getFirst());
  }

  private Decomposition evenly(ProcessGrid grid) {
    return Decomposition.of(
        axes().stream()
            .map(a -> splits.getOrDefault(a, Split.even(along(a, cells), grid.size(a))))
            .toList(),
        edges);
  }

  /** Returns the axes that may be cut. */
  private List<Axis> cutAlong() {
    boolean anyIsFree = axes().stream().anyMatch(axis -> ranksAlong(axis) == 0 && lines(axis) > 0);
    return axes().stream()
        .filter(
            axis -> ranksAlong(axis) == 0 ? lines(axis) > 0 || !anyIsFree : ranksAlong(axis) > 1)
        .toList();
  }

  private List<Axis> axes() {
    return List.of(Axis.values()).subList(0, cells.size());
  }

  private Box domain() {
    return evenly(new ProcessGrid(1, 1, 1)).domain();
  }

  private int lines(Axis axis) {
    return halo.minus(axis) + halo.plus(axis);
  }

  private Grid agree(GroupCommunicator communicator) {
    LoadSpec summed = loadSpec.summed(communicator, List.of(domain()), cutAlong());
    Decomposition decomposition = decompose(communicator.size(), summed);
    List<String> facts = new ArrayList<>(List.of("a grid of " + decomposition));
    splits.forEach((axis, split) -> facts.add(axis + " split into " + split));
    facts.add("the split #%08x".formatted(decomposition.hashCode()));
    if (accelerated && SharedDevice.isRequested(communicator)) {
      facts.add("a grid on a device");
    }
    Agreement.require(communicator, facts);
    Optional<SharedDevice> device =
        accelerated ? SharedDevice.acquire(communicator) : Optional.empty();
    var state =
        new GridState(communicator, new IndexSpace.Cells(decomposition, communicator.rank()));
    device.ifPresent(state::use);
    return new Grid(state, halo, summed, Optional.of(changed(copy -> copy.loadSpec = summed)));
  }

  private int ranksAlong(Axis axis) {
    Split split = splits.get(axis);
    int given = along(axis, ranks);
    if (split != null && given != 0 && given != split.parts()) {
      throw new IllegalArgumentException(
          "%s has %d ranks but is split into %d parts; give one part for each rank"
              .formatted(axis, given, split.parts()));
    }
    return split == null ? given : split.parts();
  }

  private void requireAxis(Axis axis) {
    if (axis.index() >= cells.size()) {
      throw new IllegalArgumentException(
          "the grid has no axis %s; give Grid.of a size for it".formatted(axis));
    }
  }

  private static int along(Axis axis, List<Integer> values) {
    return values.get(axis.index());
  }
}
