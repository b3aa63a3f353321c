package gcl.transport;

import gcl.os.Libc;
import gcl.os.ThreadClock;
import org.jspecify.annotations.Nullable;

/**
 * Tells a program that waits by polling, as in {@code while (!request.test())}, from one that polls
 * now and then as it works. Only the first may be timed out or counted in a deadlock.
 *
 * <p>It follows a run of polls during which nothing moves. A period of that run is idle if the
 * thread has used next to no processor time between the polls, because it spins, yields or sleeps.
 */
final class PollingLoop {
  private static final long PERIOD_NANOS = 250_000_000;

  /** What a turn of a loop costs at most if it spins or yields, and if it sleeps. */
  private static final long SPIN_NANOS = 2_000;

  private static final long SLEEP_NANOS = 100_000;

  private @Nullable Awaited last;
  private boolean varied;
  private int periods;
  private long periodBegan;
  private long clockAtBegin;
  private long polls;
  private long nanosInPolls;
  private long idleNanos;

  /** Forgets the run, because something has moved. */
  void end() {
    if (last != null) {
      last = null;
      idleNanos = 0;
    }
  }

  /**
   * Counts a poll that began at {@code entered} and was in vain. Returns whether a period ended.
   */
  boolean count(Awaited awaited, long entered) {
    long now = System.nanoTime();
    if (last == null) {
      periods = 0;
      varied = false;
      beginPeriod(now);
    } else {
      varied |= !last.equals(awaited);
    }
    last = awaited;
    polls++;
    nanosInPolls += now - entered;
    if (now - periodBegan < PERIOD_NANOS) {
      return false;
    }
    // The first period is not judged, so that short runs never pay for reading the clock.
    long clock = Libc.AVAILABLE && !Thread.currentThread().isVirtual() ? ThreadClock.nanos() : now;
    boolean idle = periods++ > 0 && wasIdle(now - periodBegan, clock - clockAtBegin);
    idleNanos = idle ? idleNanos + now - periodBegan : 0;
    clockAtBegin = clock;
    beginPeriod(now);
    return true;
  }

  /** Returns how long the thread has done nothing but poll, or 0. */
  long idleNanos() {
    return idleNanos;
  }

  /** Returns whether the run has polled several things, any of which may be enough to end it. */
  boolean isVaried() {
    return varied;
  }

  private void beginPeriod(long now) {
    periodBegan = now;
    polls = 0;
    nanosInPolls = 0;
  }

  private boolean wasIdle(long elapsed, long used) {
    long forSleeping = Math.min(elapsed / 4, polls * SLEEP_NANOS);
    long clockError = elapsed / 50;
    return used - nanosInPolls <= polls * SPIN_NANOS + forSleeping + clockError;
  }
}
