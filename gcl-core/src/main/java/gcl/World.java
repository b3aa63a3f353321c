package gcl;

import gcl.comm.Communicator;
import gcl.comm.RankFunction;
import gcl.comm.RankProgram;
import gcl.internal.job.Start;
import java.util.OptionalInt;

/**
 * A job, as one of its ranks sees it. Most programs need only {@code run} or {@code call}. One that
 * owns its {@code main} calls {@link #join}, and one that owns its MPI calls {@link #attach}. Only
 * the library implements this interface.
 *
 * <p>Ranks are MPI processes if a launcher such as {@code mpirun} or {@code srun} started this one,
 * and threads otherwise. The setting {@code GCL_TRANSPORT} overrides that. MPI is started if nobody
 * has, and then finalised as the JVM exits, so one job may follow another.
 */
public interface World extends AutoCloseable {
  /**
   * Runs {@code program} on every rank, and returns when all have.
   *
   * <p>On MPI, a rank that throws has its message printed and ends every process of the job, with
   * status 2 for an {@link IllegalArgumentException} and 3 otherwise. On threads the process ends
   * with the same status if the exception leaves {@code main}. On both, a rank that calls {@code
   * System.exit} ends the job with status 3.
   *
   * @throws gcl.error.RankFailedException if a rank on threads throws, which ends the others
   */
  static void run(RankProgram program) {
    Start.run(OptionalInt.empty(), program);
  }

  /**
   * Like {@link #run(RankProgram)}, on {@code ranks} threads or in an MPI job of exactly that size.
   *
   * @throws gcl.error.RankFailedException if a rank on threads throws, which ends the others
   */
  static void run(int ranks, RankProgram program) {
    Start.run(OptionalInt.of(ranks), program);
  }

  /**
   * Like {@link #run(RankProgram)}, for a program that returns a value. On threads the result is
   * rank 0's value. On MPI, where every process makes this call, each gets its own rank's value.
   */
  static <T> T call(RankFunction<T> program) {
    return Start.call(OptionalInt.empty(), program);
  }

  /** Like {@link #call(RankFunction)}, on {@code ranks} threads or in an MPI job of that size. */
  static <T> T call(int ranks, RankFunction<T> program) {
    return Start.call(OptionalInt.of(ranks), program);
  }

  /**
   * Makes the caller a rank of the launcher's job, or without one, the only rank. Collective. Close
   * the result before the JVM exits, or the launcher takes the rank for failed.
   */
  static World join() {
    return Start.join();
  }

  /**
   * Makes a job of the members of a host program's MPI communicator. Collective over those.
   *
   * <p>The job works on copies of the communicator, and never finalises MPI. Below {@code
   * MPI_THREAD_SERIALIZED}, only the thread that started MPI may use it.
   *
   * @param fortranHandle an intracommunicator, as Fortran has it or {@code MPI_Comm_c2f} gives it
   * @throws IllegalStateException if MPI is not running, or this thread may not call it
   */
  static World attach(int fortranHandle) {
    return Start.attach(fortranHandle);
  }

  /** Returns the communicator over all ranks of the job. */
  Communicator communicator();

  /**
   * Waits until every rank has called this, and frees the job's communicators.
   *
   * @throws gcl.error.CommunicationException if the other ranks are stuck waiting for this one
   * @throws IllegalStateException in the checking mode, if this rank has left anything open
   */
  @Override
  void close();
}
