package gcl.internal.tile;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.geometry.Points;
import gcl.geometry.Split;
import gcl.grid.BlockField;
import gcl.grid.DistributedField;
import gcl.grid.GridField;
import gcl.internal.field.ElementIds;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.field.GridState;
import gcl.internal.plan.Blocks;
import gcl.internal.topology.CartesianPartition;
import gcl.internal.topology.Partition;
import gcl.internal.topology.TilePartition;
import gcl.memory.Layout;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** One tile of a field. A field of a {@code Grid} has just one, which is all of it. */
public record FieldTile(DistributedField field, int tile) {
  public static FieldTile of(GridField field) {
    return new FieldTile(field, 0);
  }

  /** Returns all tiles of a field, in their order. */
  public static List<FieldTile> allOf(DistributedField field) {
    int count = field instanceof BlockField<?> onBlocks ? onBlocks.grid().tiles().size() : 1;
    return IntStream.range(0, count).mapToObj(tile -> new FieldTile(field, tile)).toList();
  }

  /**
   * Returns a part of the field, which may be empty or on another tile. It tells what all parts
   * share.
   */
  public GridField anyPart() {
    return GridAccess.anyPart(field);
  }

  /** Returns the memory and state of the field's parts on this rank, on all tiles. */
  public List<FieldStorage> storage() {
    return GridAccess.storages(field);
  }

  /** Returns the ids of the field's elements, if it is on a mesh. */
  public Optional<ElementIds> ids() {
    return GridAccess.state(anyPart().grid()).space().ids();
  }

  /** Returns the blocks of the field's grid. A mesh stands for the line of its {@link IdOrder}. */
  public Blocks blocks() {
    GridState grid = GridAccess.state(anyPart().grid());
    Communicator comm = grid.communicator();
    return grid.space()
        .blocks()
        .orElseGet(
            () -> {
              Split line = Split.even(IdOrder.length(ids().orElseThrow()), comm.size());
              return Blocks.of(Decomposition.of(List.of(line), Edges.OPEN), comm.rank());
            });
  }

  /** Returns how the tile's cells are cut. */
  public Decomposition cells() {
    return blocks().tiles().get(tile);
  }

  /** Returns the field's points on the tile. */
  public Box domain() {
    Layout layout = anyPart().layout();
    return CartesianPartition.onAxes(layout.points().on(cells()).domain(), layout.axes());
  }

  /** Returns who owns those points, with or without the ranks that hold only copies. */
  public Partition partition(List<Axis> axes, boolean withReplicas) {
    Points points = anyPart().layout().points();
    if (blocks() instanceof Blocks.OfTiles tiles) {
      return new TilePartition(tiles.distribution(), axes, points).onTile(tile);
    }
    return withReplicas
        ? CartesianPartition.all(points.on(cells()), axes)
        : CartesianPartition.originals(points.on(cells()), axes);
  }

  /** Returns the name of this tile's share of something. A sole tile keeps the plain name. */
  public String name(String ofField) {
    return field instanceof BlockField<?> onBlocks && onBlocks.grid().tiles().size() > 1
        ? ofField + "_tile" + tile
        : ofField;
  }
}
