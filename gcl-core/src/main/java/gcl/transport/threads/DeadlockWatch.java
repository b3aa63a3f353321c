package gcl.transport.threads;

import gcl.error.CommunicationException;
import gcl.transport.Awaited;
import java.util.BitSet;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Sees when no rank can ever move again.
 *
 * <p>A lull begins when every rank has stalled or returned, and ends when any resumes. A rank that
 * moves anything resumes before it polls again. So if each waiting rank has polled in vain from
 * start to end within one lull, nothing was on its way to any of them, and nothing will be.
 */
final class DeadlockWatch {
  private static final long NO_LULL = 0;
  private static final int IDLE_POLLS = 2;
  private static final int RANKS_NAMED = 16;

  private final @Nullable Awaited[] waits;
  private final BitSet returned = new BitSet();
  private int busy;
  private int unconfirmed;
  private long lulls;
  private volatile long lull = NO_LULL;

  DeadlockWatch(int ranks) {
    waits = new Awaited[ranks];
    busy = ranks;
  }

  /** One rank's reports, all made by that rank. */
  final class Witness {
    private final int rank;
    private boolean stalled;
    private long lullSeen;
    private int polls;

    Witness(int rank) {
      this.rank = rank;
    }

    void stalled(Awaited awaited) {
      if (!stalled) {
        stalled = true;
        begin(rank, awaited);
      }
      long now = lull;
      if (now != lullSeen) {
        lullSeen = now;
        polls = 0;
      } else if (now != NO_LULL && ++polls == IDLE_POLLS) {
        confirm(now);
      }
    }

    void resumed() {
      stalled = false;
      end(rank);
    }
  }

  synchronized void returned(int rank) {
    returned.set(rank);
    oneLessBusy();
  }

  private synchronized void begin(int rank, Awaited awaited) {
    waits[rank] = awaited;
    oneLessBusy();
  }

  private synchronized void end(int rank) {
    waits[rank] = null;
    busy++;
    lull = NO_LULL;
  }

  private void oneLessBusy() {
    if (--busy == 0) {
      unconfirmed = waits.length - returned.cardinality();
      lull = ++lulls;
    }
  }

  private synchronized void confirm(long seen) {
    if (seen == lull && --unconfirmed == 0) {
      throw new CommunicationException(report());
    }
  }

  private String report() {
    var lines =
        new StringJoiner(
            "; ", "deadlock: ", "; check that all ranks make the same calls in the same order");
    returned.stream()
        .limit(RANKS_NAMED)
        .forEach(rank -> lines.add("rank " + rank + " has returned"));
    int named = Math.min(returned.cardinality(), RANKS_NAMED);
    for (int rank = 0, left = RANKS_NAMED; rank < waits.length && left > 0; rank++) {
      Awaited awaited = waits[rank];
      if (awaited != null) {
        lines.add("rank " + rank + " waits for " + awaited.describe());
        named++;
        left--;
      }
    }
    if (named < waits.length) {
      lines.add("so do " + (waits.length - named) + " more ranks");
    }
    return lines.toString();
  }
}
