package gcl.internal.trace;

/**
 * Names an {@link Account} alike on all ranks that take part in it.
 *
 * @param members a hash of the exchange's ranks, or {@link #COLLECTIVE}
 */
public record Title(String name, long members) {
  /** A collective has one account for all communicators. */
  static final long COLLECTIVE = 0;

  static Title of(String name, int[] worldRanks) {
    long hash = 1;
    for (int rank : worldRanks) {
      hash = (hash ^ (hash >>> 31)) * 0x9E3779B97F4A7C15L + rank;
    }
    return new Title(name, (hash << 1) | 1);
  }

  boolean isCollective() {
    return members == COLLECTIVE;
  }
}
