package gcl.internal.transport.mpi;

import gcl.error.RankFailedException;
import gcl.internal.os.Failure;
import gcl.internal.os.IdleStrategy;
import gcl.internal.transport.mpi.binding.MpiBinding;
import java.time.Duration;

/** Ends the whole job for one rank's exception. */
final class Abort {
  /** A launcher drops the output that it has not yet read when the job aborts. */
  private static final Duration FORWARDING = Duration.ofMillis(200);

  /** After this a silent rank takes it that the reporter has failed to end the job. */
  private static final Duration SILENCE = Duration.ofSeconds(10);

  private Abort() {}

  /** Never returns. The result lets a caller write {@code throw}. */
  static Error job(MpiBinding binding, int rank, FailureClaims claims, Throwable cause) {
    Failure failure = Failure.of(new RankFailedException(rank, cause));
    System.out.flush();
    try {
      if (!claims.claim()) {
        claims.passOnFor(SILENCE);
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
}
