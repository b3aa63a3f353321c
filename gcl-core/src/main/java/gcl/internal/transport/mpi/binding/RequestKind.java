package gcl.internal.transport.mpi.binding;

/** The ways to post a transfer, which in C all take the same arguments. */
public enum RequestKind {
  SEND("MPI_Isend"),
  RECEIVE("MPI_Irecv"),
  PERSISTENT_SEND("MPI_Send_init"),
  PERSISTENT_RECEIVE("MPI_Recv_init");

  /**
   * MPI counts in ints, so a longer transfer is one element of a derived type: the odd bytes, then
   * blocks of this size. Its signature is still all bytes, so it matches any long enough receive.
   */
  public static final int BLOCK_BYTES = 1 << 30;

  private final String function;

  RequestKind(String function) {
    this.function = function;
  }

  /** Returns the name of the C function. */
  public String function() {
    return function;
  }

  public boolean receives() {
    return this == RECEIVE || this == PERSISTENT_RECEIVE;
  }
}
