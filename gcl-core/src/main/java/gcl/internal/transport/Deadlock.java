package gcl.internal.transport;

import gcl.error.CommunicationException;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.function.IntFunction;

/** Puts into words a job in which every rank waits for another or has returned. */
public final class Deadlock {
  /** So many of the waiting ranks are named, the lowest first, and as many that have returned. */
  public static final int RANKS_NAMED = 16;

  private Deadlock() {}

  /**
   * Returns the error. For a rank that has not returned, {@code awaited} says what it waits for.
   */
  public static CommunicationException of(int ranks, BitSet returned, IntFunction<String> awaited) {
    var lines =
        new StringJoiner(
            "; ", "deadlock: ", "; check that all ranks make the same calls in the same order");
    var waiting = new BitSet();
    waiting.set(0, ranks);
    waiting.andNot(returned);
    returned.stream()
        .limit(RANKS_NAMED)
        .forEach(rank -> lines.add("rank " + rank + " has returned"));
    waiting.stream()
        .limit(RANKS_NAMED)
        .forEach(rank -> lines.add("rank " + rank + " waits for " + awaited.apply(rank)));
    int unnamed =
        Math.max(0, returned.cardinality() - RANKS_NAMED)
            + Math.max(0, waiting.cardinality() - RANKS_NAMED);
    if (unnamed > 0) {
      lines.add("and " + unnamed + " more ranks wait or have returned");
    }
    return new CommunicationException(lines.toString());
  }
}
