package gcl.internal.plan;

import gcl.geometry.Decomposition;
import gcl.internal.topology.BlockDistribution;
import gcl.internal.topology.CartesianPartition;
import gcl.internal.topology.Partition;
import gcl.internal.topology.TilePartition;
import java.util.ArrayList;
import java.util.List;

/**
 * What planning needs to know of a grid, as one rank sees it. Block {@code b} of the field {@code
 * f} among {@code n} has the place {@code b * n + f} in a plan, and all ranks have as many places.
 */
public sealed interface Blocks {
  /** Returns the one block that each rank has of a grid. */
  static Blocks of(Decomposition cells, int rank) {
    return new OfGrid(cells, rank);
  }

  int rank();

  /** Returns how many blocks each rank has room for. */
  int count();

  Connectivity connectivity();

  /** Returns who owns a field's points, among the ranks that this one exchanges them with. */
  Partition partition(GhostSpec spec);

  /** Returns how each tile's cells are cut into blocks, and which of its sides wrap around. */
  List<Decomposition> tiles();

  /** Returns whether a mask has left any cells without a rank. */
  boolean hasGaps();

  /** Returns what the ranks must agree on. */
  List<String> facts();

  /** The blocks of a {@code Grid}, which has one tile. */
  record OfGrid(Decomposition cells, int rank) implements Blocks {
    @Override
    public int count() {
      return 1;
    }

    @Override
    public Connectivity connectivity() {
      return new EdgeConnectivity(cells);
    }

    @Override
    public Partition partition(GhostSpec spec) {
      return CartesianPartition.layerOf(rank, spec.points().on(cells), spec.axes());
    }

    @Override
    public List<Decomposition> tiles() {
      return List.of(cells);
    }

    @Override
    public boolean hasGaps() {
      return cells.hasGaps();
    }

    /** A decomposition's own text leaves out the splits. */
    @Override
    public List<String> facts() {
      return List.of(cells.toString(), "the split #%08x".formatted(cells.hashCode()));
    }
  }

  /** The blocks of a {@code BlockGrid}. */
  record OfTiles(BlockDistribution distribution, Connectivity connectivity, int rank, int count)
      implements Blocks {
    @Override
    public Partition partition(GhostSpec spec) {
      var partition = new TilePartition(distribution, spec.axes(), spec.points());
      return connectivity instanceof EdgeConnectivity ? partition.onTile(0) : partition;
    }

    @Override
    public List<Decomposition> tiles() {
      return distribution.tiles();
    }

    @Override
    public boolean hasGaps() {
      return distribution.hasGaps();
    }

    @Override
    public List<String> facts() {
      List<String> facts = new ArrayList<>(List.of(tiles().size() + " tiles"));
      for (Decomposition tile : tiles()) {
        facts.add(
            "a tile of %s in %s blocks, %s"
                .formatted(tile.domain(), tile.processGrid(), tile.edges()));
      }
      connectivity.interfaces().forEach(each -> facts.add(each.name() + " by " + each.map()));
      facts.add(distribution.toString());
      return facts;
    }
  }
}
