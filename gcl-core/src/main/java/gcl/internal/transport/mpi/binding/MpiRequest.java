package gcl.internal.transport.mpi.binding;

/**
 * Holds one MPI request at a time, and the status of the last receive or probe. Communicators are
 * those of the same binding, {@link #ANY} is the wildcard, and the caller keeps the memory at each
 * address alive.
 */
public interface MpiRequest {
  /** Stands for any source or any tag. */
  int ANY = -1;

  /** Starts a transfer, or sets up a persistent one, of any number of bytes. */
  void post(RequestKind operation, MpiComm comm, int peer, int tag, long address, long bytes);

  /** Calls {@code MPI_Iprobe}, and returns whether there is a message. */
  boolean probe(MpiComm comm, int source, int tag);

  /** Starts a persistent request. */
  void start();

  /** Calls {@code MPI_Test}. If that throws, the request is gone. */
  boolean test();

  /** Asks MPI to cancel a receive, which must still be tested until it is complete. */
  void cancel();

  void free();

  /** Returns the sender of the message last received or probed. */
  int source();

  /** Returns the tag of the message last received or probed. */
  int tag();

  /** Returns the length of the message last received or probed. */
  long bytes();
}
