package gcl.internal.topology;

import gcl.geometry.Box;
import java.util.List;

/** Which rank owns which boxes of a field's points. A rank may own any number of them. */
public interface Partition {
  /**
   * A box that has points, and its owner.
   *
   * @param index counts the owner's blocks from 0
   */
  record Block(int rank, int index, Lattice lattice, Box box) {}

  /** Returns the blocks of a rank, by ascending index. */
  List<Block> blocksOf(int rank);

  /** Returns those that lie on a lattice's tile, with its points. */
  default List<Block> blocksOf(int rank, Lattice lattice) {
    return blocksOf(rank);
  }

  /** Returns the blocks that have points in a box, at a cost that follows their number. */
  List<Block> meeting(Lattice lattice, Box box);

  /** Returns the boxes that a mask has left without a rank, and that have points in a box. */
  default List<Box> gaps(Lattice lattice, Box box) {
    return List.of();
  }
}
