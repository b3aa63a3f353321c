package gcl.internal.topology;

import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * The tree in which ranks' values are combined, and who sends to whom on the way.
 *
 * <p>The first ranks pair up until a power of two is left, the virtual ranks. Those combine at
 * distance 1, 2, 4 and so on, the lower one on the left. That order depends on the size alone.
 *
 * <p>The virtual ranks of a block send their values up to the first of them. Only these leaders
 * swap values with each other, by recursive doubling, and each hands the result back down.
 *
 * @param block a power of two, which changes the messages and no bit of the result
 */
public record ReductionTree(int size, int block) {
  /** The parent of a leader. */
  public static final int NOBODY = -1;

  /**
   * The ranks that one rank talks to.
   *
   * @param children in the order in which their values are combined with its own
   * @param partners the other leaders that a leader swaps with, in order
   */
  @SuppressWarnings("ArrayRecordComponent") // a reduction walks them without allocating
  public record Node(int[] children, int parent, int[] partners) {}

  /** Returns the tree in which every virtual rank is a leader, which has the fewest rounds. */
  public static ReductionTree doubling(int size) {
    return new ReductionTree(size, 1);
  }

  /** Returns the tree that has rank 0 for its one leader, which has the fewest messages. */
  public static ReductionTree rooted(int size) {
    return new ReductionTree(size, Integer.highestOneBit(size));
  }

  /**
   * Returns the tree whose blocks are about as long as the runs of ranks on one host, so that few
   * ranks of each host use the network.
   */
  public static ReductionTree onHosts(int size, IntToLongFunction hostOf) {
    int runs = 1;
    for (int rank = 1; rank < size; rank++) {
      runs += hostOf.applyAsLong(rank) == hostOf.applyAsLong(rank - 1) ? 0 : 1;
    }
    int perRun = Math.max(1, Integer.highestOneBit(size) / runs);
    return runs == 1 ? doubling(size) : new ReductionTree(size, Integer.highestOneBit(perRun));
  }

  public int virtualSize() {
    return Integer.highestOneBit(size);
  }

  /** Returns whether {@code rank} is paired with {@code rank ^ 1}. The even one acts for both. */
  public boolean isPaired(int rank) {
    return rank < 2 * (size - virtualSize());
  }

  /** Returns the rank whose virtual rank differs from this rank's in the bit {@code distance}. */
  public int peer(int rank, int distance) {
    int pairs = size - virtualSize();
    int virtualPeer = (isPaired(rank) ? rank / 2 : rank - pairs) ^ distance;
    return virtualPeer + Math.min(virtualPeer, pairs);
  }

  public Node node(int rank) {
    if (isPaired(rank) && rank % 2 == 1) {
      return new Node(new int[0], rank - 1, new int[0]);
    }
    IntStream.Builder children = IntStream.builder();
    IntStream.Builder partners = IntStream.builder();
    if (isPaired(rank)) {
      children.add(rank + 1);
    }
    for (int distance = 1; distance < virtualSize(); distance *= 2) {
      int peer = peer(rank, distance);
      if (distance < block && peer < rank) {
        return new Node(children.build().toArray(), peer, new int[0]);
      }
      (distance < block ? children : partners).add(peer);
    }
    return new Node(children.build().toArray(), NOBODY, partners.build().toArray());
  }
}
