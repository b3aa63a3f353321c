package gcl.internal.transport.mpi.binding;

/** An MPI library. Other modules offer theirs as a service, and load nothing until it is used. */
public interface MpiBinding {
  /** Returns the name of the transport that runs on this binding. */
  String name();

  /** Returns whether anybody has started MPI in this process, even if it is finalised by now. */
  boolean started();

  boolean finalised();

  /** Calls {@code MPI_Init_thread} for {@code MPI_THREAD_SERIALIZED}, and has errors returned. */
  void start();

  void finalise();

  /** Calls {@code MPI_Abort} on the world; on any other communicator MPICH ends just the caller. */
  void abort(int status);

  /** Returns whether the thread level is at least {@code MPI_THREAD_SERIALIZED}. */
  boolean allowsAnyThread();

  /** Returns whether the calling thread is the one that started MPI. */
  boolean isMainThread();

  MpiComm world();

  /** Returns a holder for one request after another. */
  MpiRequest newRequest();
}
