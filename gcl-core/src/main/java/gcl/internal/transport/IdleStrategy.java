package gcl.internal.transport;

import java.util.concurrent.locks.LockSupport;

/**
 * Lets others have a waiting rank's core for a moment.
 *
 * <p>Among ranks a yield is best, as they soon yield back. The JIT or another program keeps the
 * core for a whole time slice instead, whereas a thread that wakes from a nap gets it back at once.
 * So after a yield that took long, this naps for a while.
 */
final class IdleStrategy {
  private static final long COSTLY_YIELD_NANOS = 1_000_000;
  private static final long LONGEST_SPELL_NANOS = 50_000_000;
  private static final int SPELL_PER_LOSS = 16;
  private static final long NAP_NANOS = 10_000;

  private long spellEnds = System.nanoTime();

  @SuppressWarnings("ThreadPriorityCheck") // yielding is for speed alone
  void giveWay(long now) {
    if (now - spellEnds < 0) {
      LockSupport.parkNanos(NAP_NANOS);
      return;
    }
    Thread.yield();
    long lost = System.nanoTime() - now;
    if (lost > COSTLY_YIELD_NANOS) {
      spellEnds = now + lost + Math.min(SPELL_PER_LOSS * lost, LONGEST_SPELL_NANOS);
    }
  }
}
