package gcl.ompi.binding;

import static gcl.ompi.binding.JavaRequest.at;

import gcl.internal.transport.mpi.binding.MpiRequest;
import gcl.internal.transport.mpi.binding.MpiWindow;
import gcl.internal.transport.mpi.binding.MpiWindow.Atomic;
import gcl.internal.transport.mpi.binding.MpiWindow.Verb;
import gcl.internal.transport.mpi.binding.Pieces;
import gcl.memory.ScalarType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.Win;

/** An {@code mpi.Win}. */
record JavaWindow(Win win) implements MpiWindow {
  static MpiWindow create(Comm comm, long address, long bytes, long longest) {
    if (longest > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "Open MPI's Java bindings cannot reach a window's part of 2 GiB; use the transport mpi");
    }
    Win win =
        Calls.get(
            "MPI_Win_create", () -> new Win(at(address), (int) bytes, 1, MPI.INFO_NULL, comm));
    Calls.run("MPI_Win_set_errhandler", () -> win.setErrhandler(MPI.ERRORS_RETURN));
    Calls.run("MPI_Win_lock_all", () -> win.lockAll(MPI.MODE_NOCHECK));
    return new JavaWindow(win);
  }

  @Override
  public void start(
      MpiRequest request, Verb verb, ScalarType type, long address, int rank, Pieces pieces) {
    ((JavaRequest) request)
        .hold(
            Calls.get("a one-sided transfer", () -> start(verb, type, at(address), rank, pieces)));
  }

  private Request start(Verb verb, ScalarType type, ByteBuffer data, int rank, Pieces pieces)
      throws MPIException {
    Datatype element = datatype(type);
    int count = pieces.bytes() / type.bytes();
    int[] offsets = Arrays.stream(pieces.offsets()).mapToInt(Math::toIntExact).toArray();
    boolean single = offsets.length == 1;
    int at = single ? offsets[0] : 0;
    Datatype shape =
        single ? element : Datatype.createHIndexed(pieces.counts(type.bytes()), offsets, element);
    int shapes = single ? count : 1;
    if (!single) {
      shape.commit();
    }
    try {
      return switch (verb) {
        case PUT -> win.rPut(data, count, element, rank, at, shapes, shape);
        case GET -> win.rGet(data, count, element, rank, at, shapes, shape);
        case ACCUMULATE -> win.rAccumulate(data, count, element, rank, at, shapes, shape, MPI.SUM);
      };
    } finally {
      if (!single) {
        shape.free(); // the request keeps its own reference
      }
    }
  }

  @Override
  public void startFetch(
      MpiRequest request, Atomic atomic, ScalarType type, long address, int rank, long offset) {
    Datatype element = datatype(type);
    Op op = atomic == Atomic.ADD ? MPI.SUM : MPI.REPLACE;
    ByteBuffer value = at(address + VALUE);
    ByteBuffer result = at(address + RESULT);
    Calls.Query<Request> fetch =
        () ->
            win.rGetAccumulate(
                value, 1, element, result, 1, element, rank, (int) offset, 1, element, op);
    ((JavaRequest) request).hold(Calls.get("MPI_Rget_accumulate", fetch));
  }

  @Override
  public void compareAndSwap(ScalarType type, long address, int rank, long offset) {
    ByteBuffer value = at(address + VALUE);
    ByteBuffer expected = at(address + EXPECTED);
    ByteBuffer result = at(address + RESULT);
    Calls.run(
        "MPI_Compare_and_swap",
        () -> win.compareAndSwap(value, expected, result, datatype(type), rank, (int) offset));
  }

  @Override
  public void flush(int rank) {
    Calls.run("MPI_Win_flush", () -> win.flush(rank));
  }

  @Override
  public void sync() {
    Calls.run("MPI_Win_sync", win::sync);
  }

  @Override
  public void unlock() {
    Calls.run("MPI_Win_unlock_all", win::unlockAll);
  }

  @Override
  public void free() {
    Calls.run("MPI_Win_free", win::free);
  }

  private static Datatype datatype(ScalarType type) {
    return switch (type) {
      case DOUBLE -> MPI.DOUBLE;
      case FLOAT -> MPI.FLOAT;
      case LONG -> MPI.LONG;
      case INT -> MPI.INT;
      case SHORT, UNSIGNED_SHORT -> MPI.SHORT;
      case BYTE, UNSIGNED_BYTE -> MPI.BYTE;
    };
  }
}
