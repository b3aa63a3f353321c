package gcl.internal.transport.mpi;

import gcl.error.RankFailedException;
import gcl.internal.os.Failure;
import gcl.internal.os.IdleStrategy;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.Envelope;
import gcl.internal.transport.mpi.binding.MpiBinding;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/**
 * Ends the whole job for one rank's exception.
 *
 * <p>Often all ranks fail alike, and the user wants to read it once. So a failing rank claims the
 * report with an empty message to every other, unless it receives a claim first. Higher ranks wait
 * longer, and of two that claim at once the lower reports. Ranks that do not fail take no part.
 */
final class Abort {
  /** The tag of claims on the control communicator. */
  static final int TAG = 0;

  private static final Duration BACKOFF = Duration.ofMillis(30);
  private static final Duration CROSSING = Duration.ofMillis(200);

  /** A launcher drops the output that it has not yet read when the job aborts. */
  private static final Duration FORWARDING = Duration.ofMillis(200);

  /** After this a silent rank takes it that the reporter has failed to end the job. */
  private static final Duration SILENCE = Duration.ofSeconds(10);

  private Abort() {}

  /** Never returns. The result lets a caller write {@code throw}. */
  static Error job(MpiBinding binding, Endpoint control, Throwable cause) {
    Failure failure = Failure.of(new RankFailedException(control.rank(), cause));
    System.out.flush();
    try {
      if (!isReporter(control)) {
        IdleStrategy.pause(SILENCE);
      }
    } catch (RuntimeException e) {
      cause.addSuppressed(e); // better said twice than not at all
    }
    failure.print();
    IdleStrategy.pause(FORWARDING);
    try {
      binding.abort(failure.status());
    } finally {
      Runtime.getRuntime().halt(failure.status());
    }
    return new AssertionError("the process has halted", cause);
  }

  /** Never returns. Ends this process with no call to MPI, and the launcher then ends the rest. */
  static void process(Throwable cause) {
    Failure failure = Failure.of(cause);
    failure.print();
    IdleStrategy.pause(FORWARDING);
    Runtime.getRuntime().halt(failure.status());
  }

  private static boolean isReporter(Endpoint control) {
    int rank = control.rank();
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(rank);
    Duration backoff = BACKOFF.multipliedBy(bits + 1L);
    if (IdleStrategy.within(backoff, () -> control.probe(Endpoint.ANY, TAG) != null)) {
      return false;
    }
    for (int other = 0; other < control.size(); other++) {
      if (other != rank) {
        control.send(other, TAG, MemorySegment.NULL);
      }
    }
    return !IdleStrategy.within(CROSSING, () -> nextClaimant(control) < rank);
  }

  private static int nextClaimant(Endpoint control) {
    Envelope claim = control.probe(Endpoint.ANY, TAG);
    if (claim == null) {
      return Integer.MAX_VALUE;
    }
    control.receive(claim.source(), TAG, MemorySegment.NULL);
    return claim.source();
  }
}
