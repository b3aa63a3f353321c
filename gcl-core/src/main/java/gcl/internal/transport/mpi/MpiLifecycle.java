package gcl.internal.transport.mpi;

import gcl.error.CommunicationException;
import gcl.internal.os.Failure;
import gcl.internal.os.IdleStrategy;
import gcl.internal.os.LaunchedJob;
import gcl.internal.transport.WaitTimeout;
import gcl.internal.transport.mpi.binding.MpiBinding;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.Signals;
import java.time.Duration;
import java.util.BitSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/**
 * An MPI that we started, and so finalise as the JVM exits.
 *
 * <p>{@code MPI_Finalize} blocks until all ranks call it, and a rank that exits because of an
 * exception would hang there while the rest wait for it in their next job. So all vote before each
 * job and before the exit. A split vote ends the job.
 */
final class MpiLifecycle {

  /** The launcher kills all ranks when one exits unfinalised, and they may have errors to print. */
  private static final Duration TIME_TO_PRINT = Duration.ofMillis(500);

  /**
   * Over UCX's TCP, MPICH 4.0 hangs in {@code MPI_Finalize} if a rank answers another's disconnect
   * while it is still in its last call before that. So all ranks first get time to leave that call.
   */
  private static final Duration SETTLING = Duration.ofMillis(100);

  private final MpiBinding binding;
  private final WaitTimeout timeout;

  /** MPI wants to be finalised by the thread that started it, which no program's thread assures. */
  private final ExecutorService mainThread;

  /** A copy of the world, so that the votes meet none of the program's own messages. */
  private final MpiComm votes;

  private MpiLifecycle(MpiBinding binding, WaitTimeout timeout, ExecutorService mainThread) {
    this.timeout = timeout;
    this.binding = binding;
    this.mainThread = mainThread;
    votes = Polling.copy(timeout, binding.world());
  }

  /**
   * Starts MPI. Collective.
   *
   * @param mayFinalise asked at the exit: whether no job is open, or left in disorder
   */
  static MpiLifecycle start(MpiBinding binding, WaitTimeout timeout, BooleanSupplier mayFinalise) {
    ExecutorService mainThread =
        Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("gcl-mpi").factory());
    CompletableFuture<?> started = CompletableFuture.runAsync(binding::start, mainThread);
    Polling.await(timeout, "MPI_Init_thread", started::isDone);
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

    var lifecycle = new MpiLifecycle(binding, timeout, mainThread);
    Runtime.getRuntime()
        .addShutdownHook(Thread.ofPlatform().unstarted(() -> lifecycle.exit(mayFinalise)));
    return lifecycle;
  }

  /** Waits until every rank is ready for a job, however long some work alone before it. */
  void beginJob(WaitTimeout limit) {
    BitSet exited = exiting(/* exits= */ false, limit, "the start of a job");
    if (!exited.isEmpty()) {
      throw new CommunicationException(
          "rank %d has exited instead of joining this job; run the same jobs on every rank"
              .formatted(exited.nextSetBit(0)));
    }
  }

  private void exit(BooleanSupplier mayFinalise) {
    if (binding.finalised()) {
      return;
    }
    if (!mayFinalise.getAsBoolean()) {
      IdleStrategy.pause(TIME_TO_PRINT);
      return;
    }
    Signals.allowTermination();
    if (exiting(/* exits= */ true, timeout, "the exit of the process").cardinality()
        == votes.size()) {
      finalise();
    } else {
      IdleStrategy.pause(TIME_TO_PRINT);
      // This JVM's own status may be 0, which a launcher could report for the whole job.
      binding.abort(Failure.WHILE_RUNNING);
    }
  }

  /** Returns the ranks that exit rather than begin a job, however long they take to say. */
  private BitSet exiting(boolean exits, WaitTimeout warnings, String occasion) {
    var own = new BitSet();
    own.set(votes.rank(), exits);
    OrAllReduce orAllReduce =
        OrAllReduce.ofAll(
            binding.newRequest(), votes, /* tag= */ 0, OrAllReduce.words(own, votes.size()));
    Polling.await(warnings.withoutTimeout(), occasion, orAllReduce::test);
    return BitSet.valueOf(orAllReduce.result());
  }

  /** This may take long, as when a profiler writes its report there. */
  private void finalise() {
    IdleStrategy.pause(SETTLING);
    CompletableFuture<?> finalised = CompletableFuture.runAsync(binding::finalise, mainThread);
    try {
      Polling.await(timeout, "MPI_Finalize", finalised::isDone);
    } catch (CommunicationException e) {
      Abort.process(e);
    }
    rethrow(finalised);
  }

  private static void rethrow(CompletableFuture<?> result) {
    try {
      result.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
