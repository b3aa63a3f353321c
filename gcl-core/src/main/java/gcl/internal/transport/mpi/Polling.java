package gcl.internal.transport.mpi;

import gcl.error.CommunicationException;
import gcl.internal.transport.WaitTimeout;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The waits of the transport itself: for a job's start and end, and for a new communicator. */
final class Polling {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);
  private static final long YIELD_NANOS = 500_000;
  private static final long LONGEST_NAP_NANOS = 1_000_000;
  private static final int WAITED_PER_NAP = 64;

  private Polling() {}

  /** Returns whether {@code done} came true within {@code limit}. */
  @SuppressWarnings("ThreadPriorityCheck") // yielding is for speed alone
  static boolean within(Duration limit, BooleanSupplier done) {
    long since = System.nanoTime();
    while (!done.getAsBoolean()) {
      long waited = System.nanoTime() - since;
      if (waited > limit.toNanos()) {
        return false;
      }
      if (waited < YIELD_NANOS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(Math.min(waited / WAITED_PER_NAP, LONGEST_NAP_NANOS));
      }
    }
    return true;
  }

  /** Waits for the other ranks to do their part of {@code call}. */
  static void await(WaitTimeout timeout, String call, BooleanSupplier done) {
    long since = System.nanoTime();
    try {
      while (!within(BETWEEN_LOOKS, done)) {
        long waited = System.nanoTime() - since;
        if (timeout.isOverdue(waited)) {
          timeout.complain(waited, "the other ranks in " + call);
        }
      }
    } catch (RuntimeException e) {
      MpiRuntime.keepForever(done); // and so the buffers of the call
      throw e;
    }
  }

  /**
   * Makes a call that blocks inside MPI until the other ranks make it too. No exception can get a
   * thread out of there, so at the time-out {@code giveUp} has to end the process.
   */
  static <T> T blocking(
      WaitTimeout timeout, String call, Supplier<T> body, Consumer<CommunicationException> giveUp) {
    var over = new AtomicBoolean();
    Runnable watch =
        () -> {
          LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
          try {
            await(timeout, call, over::get);
          } catch (CommunicationException e) {
            giveUp.accept(e);
          }
        };
    Thread watchdog = Thread.ofPlatform().daemon().name("gcl-watchdog").start(watch);
    try {
      return body.get();
    } finally {
      over.set(true);
      LockSupport.unpark(watchdog);
    }
  }

  static void pause(Duration time) {
    within(time, () -> false);
  }
}
