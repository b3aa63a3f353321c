package gcl.grid;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.CubeCorners;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import gcl.internal.balance.HilbertDistribution;
import gcl.internal.field.GridState;
import gcl.internal.field.IndexSpace;
import gcl.internal.plan.Blocks;
import gcl.internal.plan.Connectivity;
import gcl.internal.plan.EdgeConnectivity;
import gcl.internal.plan.TileConnectivity;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.SharedDevice;
import gcl.internal.topology.BlockDistribution;
import gcl.internal.topology.BlockDistribution.TilePart;
import gcl.internal.topology.CubedSphere;
import gcl.internal.topology.EvenDistribution;
import gcl.internal.topology.Interface;
import gcl.internal.topology.TileCuts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The description of a grid of tiles, from {@link BlockGrid#of} or {@link BlockGrid#cubedSphere}.
 * It is immutable: each method returns a copy.
 */
public final class BlockGridSpec {
  private final List<Axis> axes;

  // Changed only on a new copy, before it is returned.
  private final List<Box> tiles = new ArrayList<>();
  private final List<Interface> seams = new ArrayList<>();
  private List<Integer> blocks;
  private Halo halo = Halo.NONE;
  private Optional<CubeCorners> corners = Optional.empty();
  private Edges edges = Edges.OPEN;
  private LoadSpec loadSpec = LoadSpec.EVEN;
  private boolean accelerated;

  BlockGridSpec(int axisCount) {
    if (axisCount < 1 || axisCount > Axis.values().length) {
      throw new IllegalArgumentException(
          "a tile cannot have " + axisCount + " axes; give 1, 2 or 3");
    }
    this.axes = List.of(Axis.values()).subList(0, axisCount);
    this.blocks = Collections.nCopies(axisCount, 0);
  }

  static BlockGridSpec cubedSphere(int... cells) {
    BlockGridSpec one = BlockGrid.of(cells);
    Box tile = one.tiles.getFirst();
    return one.with(
        copy -> {
          copy.tiles.addAll(Collections.nCopies(CubedSphere.TILES - 1, tile));
          copy.seams.addAll(CubedSphere.interfaces(tile, one.axes));
        });
  }

  /** Returns this grid of one tile with the edges, the mask and the weights of a {@code Grid}. */
  BlockGridSpec like(Edges ofTile, LoadSpec ofCells) {
    return with(
        copy -> {
          copy.edges = ofTile;
          copy.loadSpec = ofCells;
        });
  }

  /** Adds a tile, with as many axes as the first. Tiles are numbered from 0, in this order. */
  public BlockGridSpec andTile(int... cells) {
    requireOneForEachAxis("a tile", cells);
    Box tile =
        Decomposition.of(
                IntStream.of(cells).mapToObj(size -> Split.even(size, 1)).toList(), Edges.OPEN)
            .domain();
    return with(copy -> copy.tiles.add(tile));
  }

  /**
   * Joins a part of a tile's side to a part of another's, or its own, as a one-to-one interface of
   * CGNS does. A seam may be given from one side or from both.
   *
   * @param range the first vertex of the part and then the last, counted from 1, such as {@code
   *     {17, 3, 1, 17, 9, 5}}
   * @param donorRange the donor's indices of the same two vertices
   * @param transform for each axis, the donor's axis that runs with it: 1, 2 or 3 for x, y or z,
   *     and negative if it runs the other way. That across the side may be 0
   */
  public BlockGridSpec join(int tile, int[] range, int donor, int[] donorRange, int... transform) {
    Interface seam =
        Interface.fromCgns(
            tiles, axes, tile, list(range), donor, list(donorRange), list(transform));
    return with(copy -> copy.seams.add(seam));
  }

  /** Gives fields this many ghost lines on every side. The default is none. */
  public BlockGridSpec halo(int width) {
    return halo(Halo.of(width));
  }

  /** Gives fields these ghost lines. */
  public BlockGridSpec halo(Halo widths) {
    Halo kept = Halo.NONE;
    for (Axis axis : axes) {
      kept = kept.with(axis, widths.minus(axis), widths.plus(axis));
    }
    Halo chosen = kept;
    return with(copy -> copy.halo = chosen);
  }

  /**
   * Sets how many blocks each tile is cut into along each axis, or as many as it has cells if those
   * are fewer. Counts of 0, which by default all are, are chosen to balance the ranks. An axis with
   * no halo then stays whole, unless none has a halo.
   */
  public BlockGridSpec blocks(int... counts) {
    requireOneForEachAxis("blocks()", counts);
    if (IntStream.of(counts).anyMatch(count -> count < 0)) {
      throw new IllegalArgumentException(
          "a tile cannot be cut into %s blocks; give at least 1, or 0 to have it chosen"
              .formatted(list(counts)));
    }
    return with(copy -> copy.blocks = list(counts));
  }

  /**
   * Says what stencils and exchanges put beyond the cube's corners, unless an exchange says
   * otherwise. With no choice they stay untouched, and a stencil that reads them is refused.
   */
  public BlockGridSpec cubeCorners(CubeCorners choice) {
    return with(copy -> copy.corners = Optional.of(choice));
  }

  /**
   * Says which cells are active. A block with no active cell in it or in its halo gets no rank, and
   * ghosts that face it get the field's {@linkplain FieldSpec#fillValue fill value}. Without {@link
   * #weights}, each active cell weighs 1 and every other 0.
   */
  public BlockGridSpec mask(Mask active) {
    return with(copy -> copy.loadSpec = loadSpec.with(active));
  }

  /** Deals the blocks along a space-filling curve, so that each rank gets as much weight. */
  public BlockGridSpec weights(Weights work) {
    return with(copy -> copy.loadSpec = loadSpec.with(work));
  }

  /** Puts the fields on a device, as {@link GridSpec#accelerated} does. */
  public BlockGridSpec accelerated() {
    return with(copy -> copy.accelerated = true);
  }

  /**
   * Shares the grid among a communicator's ranks. This is collective, and fails on all ranks if
   * they describe different grids. The communicator must stay open as long as the grid.
   *
   * @throws IllegalArgumentException if seams overlap, or disagree from their two sides
   */
  public BlockGrid open(Communicator communicator) {
    var comm = GroupCommunicator.of(communicator);
    return comm.collective("BlockGrid.open", () -> agree(comm));
  }

  private BlockGrid agree(GroupCommunicator comm) {
    List<Interface> bothWays = Agreement.fromEach(comm, () -> Interface.fromBothSides(seams));
    if (!edges.equals(Edges.OPEN) && (tiles.size() > 1 || !seams.isEmpty())) {
      throw new IllegalArgumentException(
          "a grid that is %s cannot have more tiles or seams; start with BlockGrid.of, and join all sides with join()"
              .formatted(edges));
    }
    var cuts = new TileCuts(tiles, counts(), halo, edges);
    Connectivity connectivity =
        tiles.size() == 1 && seams.isEmpty()
            ? new EdgeConnectivity(cuts.into(1).getFirst())
            : new TileConnectivity(tiles, bothWays);
    List<Axis> cutAlong = axes.stream().filter(axis -> counts().get(axis.index()) != 1).toList();
    LoadSpec summed = loadSpec.summed(comm, tiles, cutAlong);
    BlockDistribution distribution =
        summed
            .load(connectivity, axes, halo)
            .<BlockDistribution>map(load -> HilbertDistribution.of(cuts, load, comm.size()))
            .orElseGet(() -> EvenDistribution.of(cuts, comm.size()));
    List<TilePart> own = distribution.partsOf(comm.rank());
    var joined =
        new Blocks.OfTiles(
            distribution, connectivity, comm.rank(), comm.allReduce(own.size(), Reduction.MAX));
    List<String> facts = new ArrayList<>(joined.facts());
    facts.add("the corners " + corners.map(CubeCorners::toString).orElse("not chosen"));
    facts.add(
        accelerated && SharedDevice.isRequested(comm)
            ? "a grid on a device"
            : "a grid on the host");
    Agreement.require(comm, facts);
    Optional<SharedDevice> device = accelerated ? SharedDevice.acquire(comm) : Optional.empty();

    List<Grid> all = new ArrayList<>();
    for (int index = 0; index < joined.count(); index++) {
      var state =
          new GridState(
              comm,
              IndexSpace.Block.of(joined, corners, index, own.stream().skip(index).findFirst()));
      device.ifPresent(state::borrow);
      state.setFirstBlock(all.isEmpty() ? state : all.getFirst().gridState());
      all.add(new Grid(state, halo, summed, Optional.empty()));
    }
    return new BlockGrid(with(copy -> copy.loadSpec = summed), joined, List.copyOf(all), device);
  }

  private List<Integer> counts() {
    boolean hasHalo = !halo.equals(Halo.NONE);
    return axes.stream()
        .map(
            axis ->
                blocks.get(axis.index()) == 0 && hasHalo && halo.minus(axis) + halo.plus(axis) == 0
                    ? 1
                    : blocks.get(axis.index()))
        .toList();
  }

  private void requireOneForEachAxis(String subject, int[] numbers) {
    if (numbers.length != axes.size()) {
      throw new IllegalArgumentException(
          "the grid has %d axes but %s got %d numbers; give one for each axis"
              .formatted(axes.size(), subject, numbers.length));
    }
  }

  private static List<Integer> list(int[] numbers) {
    return IntStream.of(numbers).boxed().toList();
  }

  private BlockGridSpec with(Consumer<BlockGridSpec> change) {
    var copy = new BlockGridSpec(axes.size());
    copy.tiles.addAll(tiles);
    copy.seams.addAll(seams);
    copy.blocks = blocks;
    copy.halo = halo;
    copy.corners = corners;
    copy.edges = edges;
    copy.loadSpec = loadSpec;
    copy.accelerated = accelerated;
    change.accept(copy);
    return copy;
  }
}
