package gcl.internal.topology;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Points;
import gcl.internal.topology.BlockDistribution.TilePart;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The partition of a field on tiles, which are not cut along any axis that the field lacks. */
public final class TilePartition implements Partition {
  private final BlockDistribution distribution;
  private final List<Axis> axes;
  private final Points points;
  private final Map<Lattice, Partition> ofTiles = new HashMap<>();

  public TilePartition(BlockDistribution distribution, List<Axis> axes, Points points) {
    this.distribution = distribution;
    this.axes = axes;
    this.points = points;
  }

  @Override
  public List<Block> blocksOf(int rank) {
    return distribution.partsOf(rank).stream()
        .flatMap(part -> blocks(new Lattice(part.tile(), points.staggered()), part))
        .toList();
  }

  @Override
  public List<Block> blocksOf(int rank, Lattice lattice) {
    return distribution.partsOf(rank).stream()
        .filter(part -> part.tile() == lattice.tile())
        .flatMap(part -> blocks(lattice, part))
        .toList();
  }

  @Override
  public List<Block> meeting(Lattice lattice, Box box) {
    return ofTile(lattice).meeting(Lattice.ONLY, box).stream()
        .flatMap(block -> dealt(lattice, block))
        .toList();
  }

  @Override
  public List<Box> gaps(Lattice lattice, Box box) {
    return ofTile(lattice).meeting(Lattice.ONLY, box).stream()
        .filter(block -> distribution.ownerOf(new TilePart(lattice.tile(), block.rank())).isEmpty())
        .map(Block::box)
        .toList();
  }

  /** Returns the blocks of one tile, as the partition of a field that has no other. */
  public Partition onTile(int tile) {
    var own = new Lattice(tile, points.staggered());
    UnaryOperator<Block> alone =
        block -> new Block(block.rank(), block.index(), Lattice.ONLY, block.box());
    return new Partition() {
      @Override
      public List<Block> blocksOf(int rank) {
        return TilePartition.this.blocksOf(rank, own).stream().map(alone).toList();
      }

      @Override
      public List<Block> meeting(Lattice lattice, Box box) {
        return TilePartition.this.meeting(own, box).stream().map(alone).toList();
      }

      @Override
      public List<Box> gaps(Lattice lattice, Box box) {
        return TilePartition.this.gaps(own, box);
      }
    };
  }

  private Stream<Block> blocks(Lattice lattice, TilePart part) {
    return ofTile(lattice).blocksOf(part.part()).stream().flatMap(block -> dealt(lattice, block));
  }

  /** Within a tile, the number of a part stands where a rank would. */
  private Stream<Block> dealt(Lattice lattice, Block inTile) {
    return distribution.ownerOf(new TilePart(lattice.tile(), inTile.rank())).stream()
        .map(owner -> new Block(owner.rank(), owner.index(), lattice, inTile.box()));
  }

  private Partition ofTile(Lattice lattice) {
    return ofTiles.computeIfAbsent(
        lattice,
        _ ->
            CartesianPartition.all(
                new Points(lattice.staggered(), points.levels())
                    .on(distribution.tiles().get(lattice.tile())),
                axes));
  }
}
