package gcl.internal.topology;

import gcl.geometry.Box;
import java.util.List;

/** A partition that is known only as a list of all its blocks. */
public record ListedPartition(List<Block> blocks) implements Partition {
  @Override
  public List<Block> blocksOf(int rank) {
    return blocks.stream().filter(block -> block.rank() == rank).toList();
  }

  @Override
  public List<Block> meeting(Lattice lattice, Box box) {
    return blocks.stream().filter(block -> !block.box().intersect(box).isEmpty()).toList();
  }

  @Override
  public List<Box> gaps(Lattice lattice, Box box) {
    List<Box> gaps = List.of(box);
    for (Block block : meeting(lattice, box)) {
      gaps = gaps.stream().flatMap(gap -> gap.without(block.box()).stream()).toList();
    }
    return gaps;
  }
}
