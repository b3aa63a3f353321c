package gcl.grid;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.internal.plan.Blocks;
import gcl.internal.runtime.SharedDevice;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One rank's part of a grid of tiles that are joined side to side, such as the cubed sphere. The
 * tiles are cut into blocks, of which a rank holds any number. Each block is a {@link Grid} with
 * the indices of its tile. It owns its fields and exchanges, and closing it closes them.
 *
 * {@snippet :
 * try (BlockGrid sphere = BlockGrid.cubedSphere(48).halo(2).open(comm)) {
 *   BlockField<DoubleField> q = sphere.doubles("q");
 *   for (Grid block : sphere.blocks()) {
 *     block.owned().forEach((i, j, _) -> q.on(block).set(i, j, start(block.tile(), i, j)));
 *   }
 *   HaloExchange.plan(q).exchange();
 * }
 * }
 */
public final class BlockGrid implements AutoCloseable {
  final Blocks.OfTiles tiles;
  final LoadSpec loadSpec;

  /** This rank's blocks, and then empty ones, so that all ranks have as many and at least one. */
  final List<Grid> allBlocks;

  final List<BlockField<?>> fields = new ArrayList<>();

  private final BlockGridSpec spec;
  private final List<Grid> blocks;
  private final Optional<SharedDevice> device;
  private boolean closed;

  BlockGrid(
      BlockGridSpec spec,
      Blocks.OfTiles tiles,
      List<Grid> allBlocks,
      Optional<SharedDevice> device) {
    this.spec = spec;
    this.loadSpec = allBlocks.getFirst().loadSpec;
    this.tiles = tiles;
    this.allBlocks = allBlocks;

    this.blocks = allBlocks.stream().filter(block -> !block.owned().isEmpty()).toList();
    this.device = device;
  }

  /** Starts describing a grid by the cells of its first tile, along one to three axes. */
  public static BlockGridSpec of(int... cells) {
    return new BlockGridSpec(cells.length).andTile(cells);
  }

  /** Starts describing the cubed sphere, whose six tiles each have {@code n} by {@code n} cells. */
  public static BlockGridSpec cubedSphere(int n) {
    return BlockGridSpec.cubedSphere(n, n);
  }

  /** Starts describing the cubed sphere with levels, whose columns stay whole. */
  public static BlockGridSpec cubedSphere(int n, int levels) {
    return BlockGridSpec.cubedSphere(n, n, levels).blocks(0, 0, 1);
  }

  /** Returns the ranks that share the grid. */
  public Communicator communicator() {
    return allBlocks.getFirst().communicator();
  }

  /** Returns the device of an accelerated grid, as {@link Grid#device} does. */
  public Optional<Device> device() {
    return allBlocks.getFirst().device();
  }

  /** Returns the cells of each tile. */
  public List<Box> tiles() {
    return tiles.tiles().stream().map(Decomposition::domain).toList();
  }

  /** Returns this rank's blocks, which may be none. */
  public List<Grid> blocks() {
    return blocks;
  }

  /**
   * Creates a field, whose part on each block {@code creation} makes from its description, as in
   * {@code field("u", spec -> spec.staggered(X).vector(X).doubles())}. This is not collective, but
   * all ranks create the same fields in the same order. Boundaries hold on the sides that have no
   * seam.
   */
  public <F extends GridField> BlockField<F> field(String name, Function<FieldSpec, F> creation) {
    List<F> parts = new ArrayList<>();
    try {
      allBlocks.forEach(block -> parts.add(creation.apply(block.field(name))));
    } catch (RuntimeException e) {
      parts.forEach(GridField::close);
      throw e;
    }
    var field = new BlockField<F>(this, List.copyOf(parts));
    try {
      BlockFieldChecks.requireFit(field);
    } catch (IllegalArgumentException e) {
      field.close();
      throw new IllegalArgumentException(
          "rank %d: field \"%s\" %s".formatted(communicator().rank(), name, e.getMessage()), e);
    }
    fields.add(field);
    return field;
  }

  /** Creates a field of zeros: short for {@code field(name, FieldSpec::doubles)}. */
  public BlockField<DoubleField> doubles(String name) {
    return field(name, FieldSpec::doubles);
  }

  /** Creates a field of zeros: short for {@code field(name, FieldSpec::floats)}. */
  public BlockField<FloatField> floats(String name) {
    return field(name, FieldSpec::floats);
  }

  /**
   * Says which fields trade places where a seam swaps axes: the one along x, the one along y, and
   * any along z. Components of a {@linkplain FieldSpec#vector vector} change sign as well. Others,
   * such as the lengths of a cell's sides, do not. Partners are exchanged together. This is not
   * collective.
   */
  public void partners(BlockField<?> alongX, BlockField<?> alongY, BlockField<?>... alongZ) {
    List<BlockField<?>> all = Stream.concat(Stream.of(alongX, alongY), Stream.of(alongZ)).toList();
    BlockFieldChecks.requirePartners(this, all);
    Map<Axis, BlockField<?>> byAxis = new EnumMap<>(Axis.class);
    Stream.of(Axis.values())
        .limit(all.size())
        .forEach(axis -> byAxis.put(axis, all.get(axis.index())));
    all.forEach(field -> field.partners = byAxis);
  }

  /** Opens another grid like this one, as {@link Grid#rebalanced} does. Collective. */
  public BlockGrid rebalanced(Weights weights) {
    return spec.weights(weights).open(communicator());
  }

  /**
   * Closes the grid's exchanges and fields, with no wait for other ranks.
   *
   * @throws IllegalStateException if an exchange has begun and not ended
   */
  @Override
  public void close() {
    allBlocks.reversed().forEach(block -> block.gridState().close());
    if (!closed) {
      closed = true;
      device.ifPresent(SharedDevice::release);
    }
  }

  @Override
  public String toString() {
    return "grid of %d tiles".formatted(tiles.tiles().size());
  }
}
