package gcl.transport;

import gcl.error.CommunicationException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The one place where a rank waits. Every wait advances all of the rank's open activities, notices
 * a failed job, and has a deadline.
 *
 * <p>A wait spins, then yields, then parks. Nobody unparks it, so a signal costs its sender one
 * store, also between processes. Instead each nap is short beside the time already waited.
 */
public final class Progress {
  private static final int SPINS = 2_000;
  private static final int CROWDED_SPINS = 4;
  private static final long YIELD_NANOS = 2_000_000;
  private static final long LONGEST_NAP_NANOS = 1_000_000;
  private static final int WAITED_PER_NAP = 64;

  private final Transport transport;
  private final long timeoutNanos;
  private final int spins;
  private final List<Activity> open = new ArrayList<>();

  public Progress(Transport transport, Duration timeout) {
    this.transport = transport;
    this.timeoutNanos = timeout.toNanos();
    this.spins = transport.crowded() ? CROWDED_SPINS : SPINS;
  }

  /** Has every wait advance {@code activity} from now on. */
  public void add(Activity activity) {
    open.add(activity);
  }

  /** Undoes {@link #add}. */
  public void remove(Activity activity) {
    open.remove(activity);
  }

  /** Advances everything once, and returns whether anything moved. Throws if the job has failed. */
  public boolean advance() {
    transport.checkJob();
    boolean moved = transport.advance();
    for (int n = 0; n < open.size(); n++) {
      moved |= open.get(n).advance();
    }
    return moved;
  }

  /** Returns once {@code awaited} is over. */
  public void await(Awaited awaited) {
    int idle = 0;
    while (!awaited.poll()) {
      if (advance()) {
        idle = 0;
      } else if (idle++ < spins) {
        Thread.onSpinWait();
      } else if (sitOut(awaited)) {
        return;
      }
    }
  }

  /** Leaves the core to others until something moves, and returns whether the wait is over. */
  @SuppressWarnings("ThreadPriorityCheck") // yielding is for speed alone
  private boolean sitOut(Awaited awaited) {
    long since = System.nanoTime();
    boolean stalled = false;
    try {
      while (!awaited.poll()) {
        if (advance()) {
          return false;
        }
        long waited = System.nanoTime() - since;
        if (waited < YIELD_NANOS) {
          Thread.yield();
        } else if (busy()) { // which is no stall, and must not pass for a deadlock
          if (stalled) {
            stalled = false;
            transport.resumed();
          }
          nap(awaited, waited);
        } else {
          stalled = true;
          transport.stalled(awaited);
          nap(awaited, waited);
        }
      }
      return true;
    } finally {
      if (stalled) {
        transport.resumed();
      }
    }
  }

  private boolean busy() {
    for (int n = 0; n < open.size(); n++) {
      if (open.get(n).busy()) {
        return true;
      }
    }
    return false;
  }

  private void nap(Awaited awaited, long waited) {
    if (waited > timeoutNanos) {
      throw new CommunicationException(
          ("rank %d waited %.1f s for %s; check that all ranks make the same calls in the same"
                  + " order, or if a rank is merely slow, raise GCL_TIMEOUT")
              .formatted(transport.wire().rank(), waited / 1e9, awaited.describe()));
    }
    if (Thread.currentThread().isInterrupted()) {
      transport.checkJob();
      throw new CommunicationException(
          "rank %d was interrupted while it waited for %s"
              .formatted(transport.wire().rank(), awaited.describe()));
    }
    LockSupport.parkNanos(Math.min(waited / WAITED_PER_NAP, LONGEST_NAP_NANOS));
  }
}
