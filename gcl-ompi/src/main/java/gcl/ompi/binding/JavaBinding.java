package gcl.ompi.binding;

import gcl.internal.transport.mpi.binding.MpiBinding;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiRequest;
import gcl.internal.transport.mpi.binding.Signals;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;

/** Open MPI through its Java bindings. */
public final class JavaBinding implements MpiBinding {
  /** Returns a program's own communicator as the transport needs it. */
  public MpiComm wrap(Comm comm) {
    if (comm instanceof Intracomm members && !comm.isNull()) {
      return new JavaComm(members);
    }
    throw new IllegalArgumentException(
        "this is not a live intracommunicator; pass one, on its members alone");
  }

  @Override
  public String name() {
    return "ompi-java";
  }

  /** This is the first call, and so the one that loads the library. */
  @Override
  public boolean started() {
    Signals.protect();
    try {
      return Calls.get("MPI_Initialized", () -> MPI.isInitialized());
    } catch (LinkageError e) {
      throw new IllegalArgumentException(
          ("cannot load Open MPI's Java bindings (%s); put mpi.jar on the path and the folder of"
                  + " libmpi_java.so in java.library.path, or use the transport mpi")
              .formatted(e.getMessage()),
          e);
    }
  }

  @Override
  public boolean finalised() {
    return Calls.get("MPI_Finalized", MPI::isFinalized);
  }

  @Override
  public void start() {
    Calls.run("MPI_Init_thread", () -> MPI.InitThread(new String[0], MPI.THREAD_SERIALIZED));
    JavaComm.returningErrors(MPI.COMM_WORLD);
    JavaComm.returningErrors(MPI.COMM_SELF);
  }

  @Override
  public void finalise() {
    Calls.run("MPI_Finalize", MPI::Finalize);
  }

  @Override
  public void abort(int status) {
    Calls.run("MPI_Abort", () -> MPI.COMM_WORLD.abort(status));
  }

  @Override
  public boolean allowsAnyThread() {
    return Calls.get("MPI_Query_thread", MPI::queryThread) >= MPI.THREAD_SERIALIZED;
  }

  @Override
  public boolean isMainThread() {
    return Calls.get("MPI_Is_thread_main", MPI::isThreadMain);
  }

  @Override
  public MpiComm world() {
    return new JavaComm(MPI.COMM_WORLD);
  }

  @Override
  public MpiRequest newRequest() {
    return new JavaRequest();
  }

  @Override
  public String toString() {
    return "the Open MPI of libmpi_java.so";
  }
}
