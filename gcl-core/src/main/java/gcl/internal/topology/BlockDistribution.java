package gcl.internal.topology;

import gcl.geometry.Decomposition;
import java.util.List;
import java.util.Optional;

/** Tiles that are cut into blocks, and the rank of each block. Any rank can ask about any other. */
public interface BlockDistribution {
  /** One of the parts that a tile is cut into. */
  record TilePart(int tile, int part) {}

  /** A rank, and the index of a block among that rank's. */
  record Owner(int rank, int index) {}

  /** Returns how each tile is cut. */
  List<Decomposition> tiles();

  /** Returns a rank's blocks, by their indices on it. */
  List<TilePart> partsOf(int rank);

  /** Returns who has a block, unless a mask has left it out. */
  Optional<Owner> ownerOf(TilePart block);

  /** Returns whether any block is left out. */
  boolean hasGaps();
}
