package gcl.internal.transport.threads;

import gcl.internal.spi.Awaited;
import gcl.internal.transport.Deadlock;
import java.util.BitSet;
import java.util.Objects;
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

  private final @Nullable Awaited[] waits;
  private final BitSet returned = new BitSet();

  /** From then on the library alone sends messages, and there is nothing to watch. */
  private boolean allReturned;

  private int busy;
  private int unconfirmed;
  private long lulls;
  private volatile long lull = NO_LULL;

  DeadlockWatch(int ranks) {
    waits = new Awaited[ranks];
    busy = ranks;
  }

  /** One rank's reports, all made by that rank. */
  final class Reporter {
    private final int rank;
    private boolean stalled;
    private long lullSeen;
    private int polls;

    Reporter(int rank) {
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
    if (!returned.get(rank)) {
      returned.set(rank);
      allReturned = returned.cardinality() == waits.length;
      end(rank); // in case it has given up polling
      oneLessBusy();
    }
  }

  synchronized boolean hasReturned(int rank) {
    return !allReturned && returned.get(rank);
  }

  private synchronized void begin(int rank, Awaited awaited) {
    waits[rank] = awaited;
    oneLessBusy();
  }

  private synchronized void end(int rank) {
    if (waits[rank] != null) {
      waits[rank] = null;
      busy++;
      lull = NO_LULL;
    }
  }

  private void oneLessBusy() {
    if (--busy == 0) {
      unconfirmed = waits.length - returned.cardinality();
      lull = ++lulls;
    }
  }

  private synchronized void confirm(long seen) {
    if (!allReturned && seen == lull && --unconfirmed == 0) {
      throw Deadlock.of(
          waits.length, returned, rank -> Objects.requireNonNull(waits[rank]).describe());
    }
  }
}
