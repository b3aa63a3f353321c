package gcl.internal.transport.mpi.foreign;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.transport.mpi.binding.MpiRequest;
import gcl.internal.transport.mpi.binding.MpiWindow;
import gcl.internal.transport.mpi.binding.MpiWindow.Atomic;
import gcl.internal.transport.mpi.binding.MpiWindow.Verb;
import gcl.internal.transport.mpi.binding.Pieces;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;

/** A C {@code MPI_Win}. */
record ForeignWindow(Library library, WindowAbi abi, long handle) implements MpiWindow {
  static MpiWindow create(Library library, long comm, long address, long bytes) {
    WindowAbi abi = WindowAbi.of(library);
    long handle = library.callForHandle("MPI_Win_create", address, bytes, 1, abi.infoNull(), comm);
    library.call("MPI_Win_set_errhandler", handle, library.abi().handles().errorsReturn());
    library.call("MPI_Win_lock_all", abi.noCheck(), handle);
    return new ForeignWindow(library, abi, handle);
  }

  @Override
  public void start(
      MpiRequest request, Verb verb, ScalarType type, long address, int rank, Pieces pieces) {
    long element = datatype(type);
    int count = pieces.bytes() / type.bytes();
    long[] offsets = pieces.offsets();
    boolean single = offsets.length == 1;
    long at = single ? offsets[0] : 0;
    long shape = single ? element : indexed(offsets, pieces.counts(type.bytes()), element);
    int shapes = single ? count : 1;
    long out = cellOf(request);
    try {
      if (verb != Verb.ACCUMULATE && (single || abi.copiesDerivedTypes())) {
        String function = verb == Verb.PUT ? "MPI_Rput" : "MPI_Rget";
        library.call(function, address, count, element, rank, at, shapes, shape, handle, out);
      } else if (verb == Verb.GET) {
        library.call(
            "MPI_Rget_accumulate",
            0,
            0,
            element,
            address,
            count,
            element,
            rank,
            at,
            shapes,
            shape,
            abi.noOp(),
            handle,
            out);
      } else {
        long op = verb == Verb.PUT ? abi.replace() : abi.sum();
        library.call(
            "MPI_Raccumulate", address, count, element, rank, at, shapes, shape, op, handle, out);
      }
    } finally {
      if (!single) {
        library.callOnHandle("MPI_Type_free", shape); // the request keeps its own reference
      }
    }
  }

  @Override
  public void startFetch(
      MpiRequest request, Atomic atomic, ScalarType type, long address, int rank, long offset) {
    long element = datatype(type);
    long operation = atomic == Atomic.ADD ? abi.sum() : abi.replace();
    library.call(
        "MPI_Rget_accumulate",
        address + VALUE,
        1,
        element,
        address + RESULT,
        1,
        element,
        rank,
        offset,
        1,
        element,
        operation,
        handle,
        cellOf(request));
  }

  @Override
  public void compareAndSwap(ScalarType type, long address, int rank, long offset) {
    library.call(
        "MPI_Compare_and_swap",
        address + VALUE,
        address + EXPECTED,
        address + RESULT,
        datatype(type),
        rank,
        offset,
        handle);
  }

  @Override
  public void flush(int rank) {
    library.call("MPI_Win_flush", rank, handle);
  }

  @Override
  public void sync() {
    library.call("MPI_Win_sync", handle);
  }

  @Override
  public void unlock() {
    library.call("MPI_Win_unlock_all", handle);
  }

  @Override
  public void free() {
    library.callOnHandle("MPI_Win_free", handle);
  }

  private long indexed(long[] offsets, int[] counts, long element) {
    try (Arena arena = Arena.ofConfined()) {
      long type =
          library.callForHandle(
              "MPI_Type_create_hindexed",
              offsets.length,
              arena.allocateFrom(JAVA_INT, counts).address(),
              arena.allocateFrom(JAVA_LONG, offsets).address(),
              element);
      library.callOnHandle("MPI_Type_commit", type);
      return type;
    }
  }

  private long datatype(ScalarType type) {
    return type == ScalarType.BYTE ? library.abi().handles().byteType() : abi.types().of(type);
  }

  private static long cellOf(MpiRequest request) {
    return ((ForeignRequest) request).handleAddress();
  }
}
