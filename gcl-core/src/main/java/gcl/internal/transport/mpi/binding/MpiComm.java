package gcl.internal.transport.mpi.binding;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** An MPI intracommunicator. */
public interface MpiComm {
  int rank();

  int size();

  /** Starts {@code MPI_Comm_idup}. */
  Copying startCopy();

  /** Calls {@code MPI_Comm_create_group}, which blocks until all {@code members} have called it. */
  MpiComm subset(int[] members, int tag);

  /**
   * Calls {@code MPI_Win_create}, which blocks until all ranks have called it.
   *
   * @param longest the most {@code bytes} of any rank, so that all refuse alike what is too long
   */
  MpiWindow createWindow(long address, long bytes, long longest);

  void free();

  /**
   * A copy under way. It keeps alive all that MPI writes to.
   *
   * @param result gives the finished copy, whose errors are returned whatever the original does
   */
  record Copying(BooleanSupplier done, Supplier<MpiComm> result) {
    public boolean test() {
      return done.getAsBoolean();
    }
  }
}
