package gcl.transport.mpi;

import gcl.error.CommunicationException;
import gcl.os.Failure;
import gcl.os.LaunchedJob;
import gcl.transport.Patience;
import gcl.transport.mpi.binding.Binding;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An MPI that we started, and so finalise as the JVM exits.
 *
 * <p>{@code MPI_Finalize} blocks until all ranks call it, and a rank that exits because of an
 * exception would hang there while the rest wait for it in their next job. So all vote before each
 * job and before the exit. A split vote ends the job.
 */
final class Ownership {
  private static final long ANOTHER_JOB = 1;
  private static final long EXIT = 2;

  /** All ranks have just voted to exit, so none has a reason to be slow but the job's size. */
  private static final Duration FINALISE_LIMIT = Duration.ofSeconds(5);

  private static final Duration FINALISE_LIMIT_PER_RANK = Duration.ofMillis(20);

  /** The launcher kills all ranks when one exits unfinalised, and they may have errors to print. */
  private static final Duration LAST_WORDS = Duration.ofMillis(500);

  private final Binding binding;
  private final Patience patience;
  private int rank;

  /** MPI wants to be finalised by the thread that started it, which no program's thread assures. */
  private final ExecutorService mainThread =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("gcl-mpi").factory());

  private Ownership(Binding binding, Patience patience) {
    this.patience = patience;
    this.binding = binding;
  }

  /**
   * Starts MPI. Collective.
   *
   * @param mayFinalise asked at the exit: whether no job is open, or left in disorder
   */
  static Ownership start(Binding binding, Patience patience, BooleanSupplier mayFinalise) {
    var owner = new Ownership(binding, patience);
    CompletableFuture<?> started = CompletableFuture.runAsync(binding::start, owner.mainThread);
    Polling.await(patience, "MPI_Init_thread", started::isDone);
    rethrow(started);
    if (!binding.allowsAnyThread()) {
      throw new IllegalArgumentException(
          "%s does not offer MPI_THREAD_SERIALIZED; use an MPI that was built with threads"
              .formatted(binding));
    }
    int launched = LaunchedJob.detect().map(LaunchedJob::size).orElse(0);
    if (launched > 1 && binding.world().size() == 1) {
      throw new IllegalArgumentException(
          ("the launcher started %d ranks but %s sees only one, so it belongs to another MPI; use"
                  + " its own launcher, or set GCL_MPI_LIBRARY to the launcher's library")
              .formatted(launched, binding));
    }
    owner.rank = binding.world().rank();
    Runtime.getRuntime()
        .addShutdownHook(Thread.ofPlatform().unstarted(() -> owner.exit(mayFinalise)));
    return owner;
  }

  /** Waits until every rank is ready for a job. */
  void beginJob(Patience limit) {
    Gathering votes = vote(ANOTHER_JOB);
    Polling.await(limit, "the start of a job", votes::test);
    firstFor(EXIT, votes)
        .ifPresent(
            rank -> {
              throw new CommunicationException(
                  "rank %d has exited instead of joining this job; run the same jobs on every rank"
                      .formatted(rank));
            });
  }

  private void exit(BooleanSupplier mayFinalise) {
    if (binding.finalised()) {
      return;
    }
    if (!mayFinalise.getAsBoolean()) {
      if (Thread.getAllStackTraces().values().stream().anyMatch(Ownership::exitsInsideJob)) {
        System.err.printf(
            "gcl: rank %d has called System.exit inside its job; return or throw instead%n", rank);
        abort();
      }
      Polling.pause(LAST_WORDS);
    } else if (allExit()) {
      finalise();
    } else {
      abort();
    }
  }

  /** This JVM's own status may be 0, which a launcher could report for the whole job. */
  private void abort() {
    Polling.pause(LAST_WORDS);
    binding.abort(Failure.WHILE_RUNNING);
  }

  /** The signal by which a launcher ends the other ranks runs the hook too, but not this way. */
  private static boolean exitsInsideJob(StackTraceElement[] stack) {
    return Stream.of(stack)
        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
        .dropWhile(method -> !method.equals("java.lang.Runtime.exit"))
        .anyMatch(method -> method.startsWith(MpiTransport.class.getName()));
  }

  private boolean allExit() {
    Gathering votes = vote(EXIT);
    try {
      Polling.await(patience, "the exit of the process", votes::test);
    } catch (CommunicationException e) {
      Abort.process(e);
    }
    return firstFor(ANOTHER_JOB, votes).isEmpty();
  }

  private Gathering vote(long choice) {
    return new Gathering(binding.newRequest(), binding.world(), choice);
  }

  private static OptionalInt firstFor(long choice, Gathering votes) {
    return IntStream.range(0, votes.ranks())
        .filter(rank -> votes.word(rank, 0) == choice)
        .findFirst();
  }

  /** Over UCX's TCP, MPICH 4.0 may wait in there for a rank that has already stopped listening. */
  private void finalise() {
    Duration limit =
        FINALISE_LIMIT.plus(FINALISE_LIMIT_PER_RANK.multipliedBy(binding.world().size()));
    CompletableFuture<?> finalised = CompletableFuture.runAsync(binding::finalise, mainThread);
    if (Polling.within(limit, finalised::isDone)) {
      rethrow(finalised);
    } else if (rank == 0) {
      System.err.printf(
          "gcl: every rank has finished its work, but MPI_Finalize has not returned in %d s;"
              + " exiting without it%n",
          limit.toSeconds());
    }
  }

  private static void rethrow(CompletableFuture<?> result) {
    try {
      result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
