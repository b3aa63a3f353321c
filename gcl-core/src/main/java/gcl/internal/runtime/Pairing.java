package gcl.internal.runtime;

/**
 * The tree in which ranks' values are combined. The first ranks pair up until a power of two is
 * left, the virtual ranks. Those combine at distance 1, 2, 4 and so on, the lower one on the left.
 */
record Pairing(int size) {
  int virtualSize() {
    return Integer.highestOneBit(size);
  }

  /** Returns whether {@code rank} is paired with {@code rank ^ 1}. The even one acts for both. */
  boolean isPaired(int rank) {
    return rank < 2 * (size - virtualSize());
  }

  /** Returns the rank whose virtual rank differs from this rank's in the bit {@code distance}. */
  int peer(int rank, int distance) {
    int pairs = size - virtualSize();
    int virtualPeer = (isPaired(rank) ? rank / 2 : rank - pairs) ^ distance;
    return virtualPeer + Math.min(virtualPeer, pairs);
  }
}
