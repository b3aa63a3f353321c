package gcl.internal.transport.mpi;

import gcl.error.CommunicationException;
import gcl.internal.os.IdleStrategy;
import gcl.internal.transport.WaitTimeout;
import gcl.internal.transport.mpi.binding.MpiComm;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The waits of the transport itself: for a job's start and end, and for a new communicator. */
final class Polling {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

  private Polling() {}

  /** Waits for the other ranks to do their part of {@code call}. */
  static void await(WaitTimeout timeout, String call, BooleanSupplier done) {
    long since = System.nanoTime();
    try {
      while (!IdleStrategy.within(BETWEEN_LOOKS, done)) {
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

  /** Returns a copy of a communicator. Collective. */
  static MpiComm copy(WaitTimeout timeout, MpiComm comm) {
    MpiComm.Copying copying = comm.startCopy();
    await(timeout, "MPI_Comm_idup", copying::test);
    return copying.result().get();
  }
}
