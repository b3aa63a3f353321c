package gcl.io;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * The way that the pieces of one block of a file take to its writer. A few go straight there. Of
 * many, the first rank of each run collects the run's and sends them as one, so no rank hears from
 * more than {@link #FAN_IN} others at each level.
 *
 * @param senders the ranks that may have a piece, in the order of the file
 * @param bytesOf gives the length of a rank's piece, and 0 for the writer
 */
record GatherTree(int writer, List<Integer> senders, IntToLongFunction bytesOf) {
  /** With so many to a block, a piece still has 64 KiB. */
  private static final int FAN_IN = 16;

  /**
   * A rank that sends its own piece, and then those of the ranks below it.
   *
   * @param below in order; some may have no piece
   */
  record Node(int rank, int parent, List<Integer> below) {}

  Node root() {
    return new Node(writer, writer, senders);
  }

  /** Returns the node of a rank that has a piece. */
  Node nodeOf(int rank) {
    Node node = root();
    while (node.rank != rank) {
      node =
          children(node).stream()
              .filter(child -> child.rank == rank || child.below.contains(rank))
              .findFirst()
              .orElseThrow();
    }
    return node;
  }

  List<Node> children(Node node) {
    List<Node> children = new ArrayList<>();
    int count = node.below.size();
    int run = Math.ceilDiv(count, FAN_IN);
    for (int begin = 0; begin < count; begin += run) {
      int end = Math.min(begin + run, count);
      int first = begin;
      while (first < end && bytesOf.applyAsLong(node.below.get(first)) == 0) {
        first++;
      }
      if (first < end) {
        children.add(
            new Node(node.below.get(first), node.rank, node.below.subList(first + 1, end)));
      }
    }
    return children;
  }

  /** Returns the length of all pieces below a node. */
  long bytesBelow(Node node) {
    return node.below.stream().mapToLong(bytesOf::applyAsLong).sum();
  }
}
