package gcl.internal.transport.mpi.foreign;

import gcl.memory.ScalarType;
import java.util.function.ToLongFunction;

/** What {@code mpi.h} adds to an {@link Abi} for windows: some handles, and {@code noCheck}. */
record WindowAbi(long infoNull, long sum, long replace, long noOp, Types types, int noCheck) {
  static final WindowAbi MPICH =
      new WindowAbi(
          0x1c000000,
          0x58000003,
          0x5800000d,
          0x5800000e,
          new Types(0x4c000439, 0x4c00083a, 0x4c00040a, 0x4c00080b),
          1024);

  static final WindowAbi STANDARD =
      new WindowAbi(0x130, 0x21, 0x3c, 0x3d, new Types(0x250, 0x258, 0x210, 0x214), 1024);

  /** The datatypes that can be summed. */
  record Types(long int32, long int64, long float32, long float64) {
    long of(ScalarType type) {
      return switch (type) {
        case INT -> int32;
        case LONG -> int64;
        case FLOAT -> float32;
        case DOUBLE -> float64;
        default -> throw new IllegalArgumentException("windows do not sum " + type + "s");
      };
    }
  }

  /**
   * Returns whether {@code MPI_Rput} and {@code MPI_Rget} can be given a derived type. MPICH on
   * UCX, up to 5.0.1 at least, then returns a request that is complete before any data has moved.
   */
  boolean copiesDerivedTypes() {
    return !equals(MPICH) && !equals(STANDARD);
  }

  static WindowAbi of(Library library) {
    if (library.abi().equals(Abi.MPICH)) {
      return MPICH;
    }
    return library.abi().equals(Abi.STANDARD) ? STANDARD : openMpi(library::address);
  }

  static WindowAbi openMpi(ToLongFunction<String> addressOf) {
    return new WindowAbi(
        addressOf.applyAsLong("ompi_mpi_info_null"),
        addressOf.applyAsLong("ompi_mpi_op_sum"),
        addressOf.applyAsLong("ompi_mpi_op_replace"),
        addressOf.applyAsLong("ompi_mpi_op_no_op"),
        new Types(
            addressOf.applyAsLong("ompi_mpi_int32_t"),
            addressOf.applyAsLong("ompi_mpi_int64_t"),
            addressOf.applyAsLong("ompi_mpi_float"),
            addressOf.applyAsLong("ompi_mpi_double")),
        1);
  }
}
