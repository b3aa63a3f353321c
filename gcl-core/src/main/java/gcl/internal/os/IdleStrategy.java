package gcl.internal.os;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * What a waiting thread does between two polls. Nobody wakes it, so a signal costs its sender one
 * store, also between processes. Instead each nap is short beside the time already waited.
 *
 * <p>Among ranks a yield is best, as they soon yield back. The JIT or another program keeps the
 * core for a whole time slice instead, whereas a thread that wakes from a nap gets it back at once.
 * So after a yield that took long, this naps for a while.
 */
public final class IdleStrategy {
  private static final long SPIN_NANOS = 20_000;
  private static final long YIELD_NANOS = 500_000;
  private static final long LONGEST_NAP_NANOS = 1_000_000;
  private static final int WAITED_PER_NAP = 64;

  private static final long COSTLY_YIELD_NANOS = 1_000_000;
  private static final long LONGEST_BACKOFF_NANOS = 50_000_000;
  private static final int BACKOFF_PER_LOSS = 16;
  private static final long NAP_NANOS = 10_000;

  private long backoffEnds = System.nanoTime();

  /**
   * Returns whether {@code done} came true within {@code limit}. This advances nothing else, so a
   * rank that waits for another's program goes through {@code Progress} instead.
   */
  @SuppressWarnings("ThreadPriorityCheck") // yielding is for speed alone
  public static boolean within(Duration limit, BooleanSupplier done) {
    long since = System.nanoTime();
    while (!done.getAsBoolean()) {
      long waited = System.nanoTime() - since;
      if (waited > limit.toNanos()) {
        return false;
      } else if (waited < SPIN_NANOS) {
        Thread.onSpinWait();
      } else if (waited < YIELD_NANOS) {
        Thread.yield();
      } else {
        nap(waited);
      }
    }
    return true;
  }

  /** Waits so long, whatever interrupts the thread. */
  public static void pause(Duration time) {
    within(time, () -> false);
  }

  /** Takes the nap that suits a wait of this length. */
  public static void nap(long waitedNanos) {
    LockSupport.parkNanos(Math.min(waitedNanos / WAITED_PER_NAP, LONGEST_NAP_NANOS));
  }

  /** Lets others have the core for a moment. */
  @SuppressWarnings("ThreadPriorityCheck") // yielding is for speed alone
  public void giveWay(long now) {
    if (now - backoffEnds < 0) {
      LockSupport.parkNanos(NAP_NANOS);
      return;
    }
    Thread.yield();
    long lost = System.nanoTime() - now;
    if (lost > COSTLY_YIELD_NANOS) {
      backoffEnds = now + lost + Math.min(BACKOFF_PER_LOSS * lost, LONGEST_BACKOFF_NANOS);
    }
  }
}
