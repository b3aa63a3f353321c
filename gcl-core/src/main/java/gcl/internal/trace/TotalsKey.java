package gcl.internal.trace;

import gcl.internal.os.Hash;

/**
 * Identifies the {@link StepTotals} of one exchange or collective, with the same value on all its
 * ranks.
 *
 * @param members a hash of the exchange's ranks, or {@link #COLLECTIVE}
 */
public record TotalsKey(String name, long members) {
  /** A collective has one set of totals for all communicators. */
  static final long COLLECTIVE = 0;

  static TotalsKey of(String name, int[] worldRanks) {
    return new TotalsKey(name, Hash.of(worldRanks) | 1);
  }

  boolean isCollective() {
    return members == COLLECTIVE;
  }
}
