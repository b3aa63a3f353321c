package gcl.transport.mpi;

import gcl.error.CommunicationException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The waits of the transport itself: for a job's start and end, and for a new communicator. */
final class Polling {
  /** For ranks that are busy in the program's own code, which may take as long as it likes. */
  static final Duration PATIENTLY = Duration.ofNanos(Long.MAX_VALUE);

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
  static void await(Duration timeout, String call, BooleanSupplier done) {
    if (!within(timeout, done)) {
      MpiRuntime.keepForever(done); // and so the buffers of the call
      throw timedOut(timeout, call);
    }
  }

  static void pause(Duration time) {
    within(time, () -> false);
  }

  static CommunicationException timedOut(Duration timeout, String call) {
    return new CommunicationException(
        ("this rank waited %.1f s for the others in %s; check that every rank joins the job, or if"
                + " one is merely slow, raise GCL_TIMEOUT")
            .formatted(timeout.toMillis() / 1e3, call));
  }
}
