package gcl.internal.transport;

import gcl.internal.os.ThreadUsage;
import gcl.internal.spi.Awaited;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Tells a program that waits by polling, as in {@code while (!request.test())}, from one that polls
 * now and then as it works.
 *
 * <p>It follows a run of polls during which nothing moves. The run is <em>idle</em> while the
 * thread uses next to no processor time between the polls, because it spins, yields or sleeps. Such
 * a loop may yet end by itself, at a deadline or when another thread has done its work. So it
 * counts as <em>stalled</em> only after a long idle time in which the rest of the process was quiet
 * too.
 */
final class PollingLoop {
  private static final long PERIOD_NANOS = 250_000_000;
  private static final long STALL_NANOS = 10_000_000_000L;

  /** What an empty iteration of a loop costs at most, and what a yield or a sleep adds. */
  private static final long ITERATION_NANOS = 250;

  private static final long YIELD_NANOS = 5_000;
  private static final long SLEEP_NANOS = 50_000;

  /** The processor time that the idle loops of all ranks in this process have burnt. */
  private static final AtomicLong burntNanos = new AtomicLong();

  private @Nullable Awaited last;
  private boolean varied;

  private long periodBegan;
  private @Nullable ThreadUsage usageAtPeriod;
  private long polls;
  private long nanosInPolls;

  private long idleNanos;
  private long idleAtLook;
  private long workAtLook;
  private boolean stalled;

  /** Forgets the run, because something has moved. */
  void end() {
    if (last != null) {
      last = null;
      usageAtPeriod = null;
      endIdling();
    }
  }

  /**
   * Counts a poll that began at {@code entered} and was in vain. Returns whether a period ended.
   */
  boolean count(Awaited awaited, long entered) {
    long now = System.nanoTime();
    if (last == null) {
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
    // The first period is not judged, so that short runs never pay for a system call.
    ThreadUsage usage = ThreadUsage.now();
    if (usageAtPeriod != null) {
      judge(now - periodBegan, usage.since(usageAtPeriod));
    }
    usageAtPeriod = usage;
    beginPeriod(now);
    return true;
  }

  /** Returns how long the thread has done nothing but poll, or 0. */
  long idleNanos() {
    return idleNanos;
  }

  /** Returns whether the loop is taken to go on until another rank acts. */
  boolean isStalled() {
    return stalled;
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

  private void judge(long elapsed, ThreadUsage used) {
    long clockError = elapsed / 50;
    // A yield spends a good part of its time in the kernel, and computing spends none there.
    long yielding = Math.min(polls * YIELD_NANOS, 4 * used.systemNanos());
    long allowed = polls * ITERATION_NANOS + yielding + used.sleeps() * SLEEP_NANOS + clockError;
    long nanos = used.userNanos() + used.systemNanos();
    if (nanos - nanosInPolls > allowed) {
      endIdling();
      return;
    }
    burntNanos.addAndGet(nanos);
    boolean first = idleNanos == 0;
    idleNanos += elapsed;
    if (first || idleNanos - idleAtLook > STALL_NANOS) {
      long work = processWorkNanos();
      stalled = !first && work - workAtLook < (idleNanos - idleAtLook) / 4;
      idleAtLook = idleNanos;
      workAtLook = work;
    }
  }

  private void endIdling() {
    idleNanos = 0;
    stalled = false;
  }

  private static long processWorkNanos() {
    Duration used = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    return used.toNanos() - burntNanos.get();
  }
}
