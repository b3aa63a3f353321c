package gcl.launch;

import gcl.World;
import gcl.error.RankFailedException;
import gcl.internal.job.Start;
import gcl.internal.os.Failure;
import gcl.internal.os.LaunchedJob;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Reports a failure outside any job: once if all ranks have met it, and also if only one has.
 *
 * <p>Before MPI starts a process cannot know which it is, and if it just exits, Hydra leaves the
 * others waiting for it. So it joins the job, in order to end it.
 */
final class StartupFailure {
  private static final Duration TIME_TO_JOIN = Duration.ofSeconds(30);

  /** How long the other ranks give rank 0 to end the job for the same mistake. */
  private static final Duration WAIT_FOR_ROOT = Duration.ofSeconds(2);

  private StartupFailure() {}

  /** Returns the process's exit status, unless the job is aborted with that. */
  static int report(Throwable thrown) {
    Failure failure = Failure.of(thrown);
    LaunchedJob job = LaunchedJob.detect().orElse(new LaunchedJob(0, 1));
    boolean likelyShared =
        failure.status() == Failure.BAD_INPUT && !(thrown instanceof RankFailedException);
    boolean defers = likelyShared && job.rank() > 0;
    String named = "rank %d: %s".formatted(job.rank(), failure.message());
    if (!defers) {
      (job.rank() == 0 ? failure : new Failure(failure.status(), named)).print();
    }
    if (job.size() != 1 && !Start.hasLoadedMpi()) {
      endJob(defers ? new IllegalArgumentException(named) : new Failure.Reported(failure.status()));
    }
    if (defers) {
      LockSupport.parkNanos(WAIT_FOR_ROOT.toNanos());
      new Failure(failure.status(), named).print();
    }
    return failure.status();
  }

  /** Returns only if MPI does not start. */
  private static void endJob(RuntimeException cause) {
    Runnable job =
        () ->
            World.run(
                _ -> {
                  if (!(cause instanceof Failure.Reported)) {
                    LockSupport.parkNanos(WAIT_FOR_ROOT.toNanos());
                  }
                  throw cause;
                });
    CompletableFuture.runAsync(job, Thread.ofPlatform().daemon()::start)
        .orTimeout(TIME_TO_JOIN.toSeconds(), TimeUnit.SECONDS)
        .handle((_, _) -> true) // the failure that brought us here matters more
        .join();
  }
}
