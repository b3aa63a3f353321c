package gcl.stencil.internal.cpu;

import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import java.util.List;
import java.util.Map;

/**
 * What one loop does at each cell.
 *
 * @param lanes the cells in a vector, or 1 for scalar code
 * @param nodes what it is the first to compute, in order
 * @param reads the row buffer of each value that it takes from an earlier loop
 * @param writes the row buffer of each value that it leaves for a later one
 * @param hasTail whether it ends a row that is no multiple of the lanes with an overlapping vector
 */
record LoopPlan(
    int lanes,
    List<Node> nodes,
    Map<Node, Integer> reads,
    Map<Node, Integer> writes,
    boolean hasTail) {
  /**
   * The cells in a buffer, which takes several rows. Fewer would leave the prefetcher too little to
   * go on.
   */
  static final int BUFFER_CELLS = 2048;

  /** The distance between row buffers. One more cache line keeps them in different sets. */
  static final int BUFFER_BYTES = BUFFER_CELLS * Long.BYTES + 64;

  /** The row buffer that gets the terms of a reduction. */
  static final int TERMS = 0;

  boolean isVector() {
    return lanes > 1;
  }

  boolean usesBuffers() {
    return !reads.isEmpty()
        || !writes.isEmpty()
        || nodes.stream().anyMatch(node -> node.op() == Op.TERM);
  }

  /** Returns how many row buffers there must be. */
  int buffers() {
    return 1 + writes.values().stream().reduce(TERMS, Math::max);
  }
}
