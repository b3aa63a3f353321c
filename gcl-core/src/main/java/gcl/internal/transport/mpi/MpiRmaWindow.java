package gcl.internal.transport.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.os.NativeBuffer;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.RmaWindow;
import gcl.internal.transport.WaitTimeout;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiRequest;
import gcl.internal.transport.mpi.binding.MpiWindow;
import gcl.internal.transport.mpi.binding.MpiWindow.Atomic;
import gcl.internal.transport.mpi.binding.MpiWindow.Verb;
import gcl.internal.transport.mpi.binding.Pieces;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One MPI window over a block of our own, on a communicator of its own. */
final class MpiRmaWindow implements RmaWindow {

  private final RequestPool requests;
  private final MpiComm comm;
  private final MpiWindow window;
  private final NativeBuffer block;
  private final MemorySegment cells = Arena.ofAuto().allocate(JAVA_LONG, 3);

  /** Each ping has a byte of its own to read into, since several may be under way. */
  private final MemorySegment pingBytes;

  /** The operations under way, and the memory that each needs. */
  private final Map<Operation, MemorySegment> active = new HashMap<>();

  /** Begun when this rank closes, and so complete once all have. */
  private @Nullable OrAllReduce closing;

  private boolean released;
  private boolean freed;

  MpiRmaWindow(RequestPool requests, MpiComm comm, NativeBuffer block, long longest) {
    this.requests = requests;
    this.comm = comm;

    this.block = block;
    pingBytes = Arena.ofAuto().allocate(comm.size());
    window = comm.createWindow(block.segment().address(), block.segment().byteSize(), longest);
  }

  @Override
  public boolean takes(MemorySegment memory) {
    return Staging.staysPut(memory);
  }

  @Override
  public NativeBuffer borrow(long bytes) {
    try (RankLock _ = requests.lock.take()) {
      return requests.staging.take(bytes);
    }
  }

  @Override
  public void giveBack(NativeBuffer buffer) {
    try (RankLock _ = requests.lock.take()) {
      requests.staging.give(buffer);
    }
  }

  @Override
  public BooleanSupplier start(
      Verb verb, ScalarType type, MemorySegment data, int rank, Pieces pieces) {
    try (RankLock _ = enter()) {
      MpiRequest request = requests.takeRequest();
      window.start(request, verb, type, data.address(), rank, pieces);
      return new Operation(request, data);
    }
  }

  @Override
  public BooleanSupplier startAtomic(
      Atomic atomic, ScalarType type, int rank, long offset, long value, long expected) {
    try (RankLock _ = enter()) {
      store(type, MpiWindow.VALUE, value);
      store(type, MpiWindow.EXPECTED, expected);
      if (atomic == Atomic.COMPARE_AND_SWAP) {
        window.compareAndSwap(type, cells.address(), rank, offset);
        return ping(rank);
      }
      MpiRequest request = requests.takeRequest();
      window.startFetch(request, atomic, type, cells.address(), rank, offset);
      return new Operation(request, cells);
    }
  }

  @Override
  public long fetched(ScalarType type) {
    return type == ScalarType.LONG
        ? cells.get(JAVA_LONG, MpiWindow.RESULT)
        : cells.get(JAVA_INT, MpiWindow.RESULT);
  }

  @Override
  public BooleanSupplier ping(int rank) {
    var first = new Pieces();
    first.add(0, 1);
    return start(Verb.GET, ScalarType.BYTE, pingBytes.asSlice(rank, 1), rank, first);
  }

  @Override
  public void flush(int rank) {
    try (RankLock _ = enter()) {
      window.flush(rank);
    }
  }

  @Override
  public void sync() {
    try (RankLock _ = enter()) {
      window.sync();
    }
  }

  @Override
  public void close() {
    try (RankLock _ = requests.lock.take()) {
      if (closing == null && !requests.isClosed()) {
        closing = OrAllReduce.ofAll(requests.takeRequest(), comm, /* tag= */ 0, new long[1]);
      }
    }
  }

  long bytesUnderWay() {
    return active.values().stream().mapToLong(MemorySegment::byteSize).sum();
  }

  boolean isClosed() {
    return closing != null;
  }

  /** Gives the block's pages back if all ranks have closed, and returns whether they have. */
  boolean releaseIfAllClosed() {
    if (!released && closing != null && closing.test()) {
      released = true;
      block.close();
    }
    return released;
  }

  /** Frees MPI's window. All members are about to call this. */
  void free(WaitTimeout timeout) {
    freed = true;
    window.unlock();
    for (Operation operation : List.copyOf(active.keySet())) {
      Polling.await(timeout, "MPI_Win_unlock_all", operation);
    }
    close();
    Polling.await(timeout, "MPI_Win_free", this::releaseIfAllClosed);
    window.free();
    comm.free();
  }

  /** A thread that found the window open may get here after another has closed and freed it. */
  private RankLock enter() {
    RankLock lock = requests.enter();
    if (freed) {
      lock.close();
      throw new IllegalStateException("the window is closed; use it only while it is open");
    }
    return lock;
  }

  private void store(ScalarType type, int cell, long value) {
    if (type == ScalarType.LONG) {
      cells.set(JAVA_LONG, cell, value);
    } else {
      cells.set(JAVA_INT, cell, (int) value);
    }
  }

  private final class Operation implements BooleanSupplier {
    private @Nullable MpiRequest request;

    Operation(MpiRequest request, MemorySegment memory) {
      this.request = request;
      active.put(this, memory);
    }

    @Override
    public boolean getAsBoolean() {
      try (RankLock _ = requests.lock.take()) {
        if (request != null) {
          requests.requireAccess();
          if (request.test()) {
            active.remove(this);
            requests.giveRequest(request);
            request = null;
          }
        }
        return request == null;
      }
    }
  }
}
