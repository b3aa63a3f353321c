package gcl.internal.runtime;

/**
 * The tree in which ranks' values are combined. The first ranks pair up until a power of two is
 * left, the seats. Seats then meet at distance 1, 2, 4 and so on, the lower one on the left.
 */
record Pairing(int size) {
  int seats() {
    return Integer.highestOneBit(size);
  }

  /** Returns whether {@code rank} shares a seat with {@code rank ^ 1}. The even one sits in it. */
  boolean shares(int rank) {
    return rank < 2 * (size - seats());
  }

  int seat(int rank) {
    return shares(rank) ? rank / 2 : rank - (size - seats());
  }

  int rank(int seat) {
    return seat + Math.min(seat, size - seats());
  }
}
