package gcl.internal.transport.mpi.foreign;

import java.util.function.ToLongFunction;

/**
 * What a C program would learn from {@code mpi.h}.
 *
 * @param handleBytes the size of a handle, which is an int or a pointer
 * @param serialized {@code MPI_THREAD_SERIALIZED}
 * @param truncated {@code MPI_ERR_TRUNCATE}
 * @param sourceOffset where {@code MPI_SOURCE} lies in a status
 * @param tagOffset where {@code MPI_TAG} lies in a status
 */
record Abi(
    int handleBytes,
    Handles handles,
    int anySource,
    int anyTag,
    int serialized,
    int truncated,
    int sourceOffset,
    int tagOffset) {

  /** No ABI's {@code MPI_Status} is longer. */
  static final int STATUS_BYTES = 32;

  /** No ABI's error string is longer. */
  static final int ERROR_BYTES = 512;

  /** MPICH and its offspring: Cray MPICH, MVAPICH and Intel MPI. */
  static final Abi MPICH =
      new Abi(
          Integer.BYTES,
          new Handles(0x44000000, 0x44000001, 0x04000000, 0x4c00010d, 0x54000001),
          /* anySource= */ -2,
          /* anyTag= */ -1,
          /* serialized= */ 2,
          /* truncated= */ 14,
          /* sourceOffset= */ 8,
          /* tagOffset= */ 12);

  /** The ABI of the MPI 5 standard. */
  static final Abi STANDARD =
      new Abi(
          Long.BYTES,
          new Handles(0x101, 0x102, 0x100, 0x247, 0x143),
          /* anySource= */ -1,
          /* anyTag= */ -2,
          /* serialized= */ 2048,
          /* truncated= */ 15,
          /* sourceOffset= */ 0,
          /* tagOffset= */ 4);

  /** The predefined handles. */
  record Handles(long commWorld, long commSelf, long commNull, long byteType, long errorsReturn) {}

  /** Returns Open MPI's ABI, whose handles are the addresses of the library's variables. */
  static Abi openMpi(ToLongFunction<String> addressOf) {
    return new Abi(
        Long.BYTES,
        new Handles(
            addressOf.applyAsLong("ompi_mpi_comm_world"),
            addressOf.applyAsLong("ompi_mpi_comm_self"),
            addressOf.applyAsLong("ompi_mpi_comm_null"),
            addressOf.applyAsLong("ompi_mpi_byte"),
            addressOf.applyAsLong("ompi_mpi_errors_return")),
        /* anySource= */ -1,
        /* anyTag= */ -1,
        /* serialized= */ 2,
        /* truncated= */ 15,
        /* sourceOffset= */ 0,
        /* tagOffset= */ 4);
  }
}
