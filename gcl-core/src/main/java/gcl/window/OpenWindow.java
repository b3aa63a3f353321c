package gcl.window;

import static gcl.memory.ScalarType.INT;
import static gcl.memory.ScalarType.LONG;

import gcl.comm.Span;
import gcl.internal.os.NativeBuffer;
import gcl.internal.runtime.Buffers;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.RankContext;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.mpi.binding.MpiWindow.Atomic;
import gcl.internal.transport.mpi.binding.MpiWindow.Verb;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The one window. It checks each call, and hands it to the direct way or to MPI. */
final class OpenWindow implements Window {
  private final GroupCommunicator comm;
  private final RankContext self;
  private final WindowArguments arguments;

  /** Null for a rank that only MPI reaches. */
  private final @Nullable WindowPart[] parts;

  /** Null if every rank has every part mapped, and only then may the CPU do sums and atomics. */
  private final @Nullable MpiTransfers remote;

  private final SharedMemoryTransfers direct;
  private final BackgroundCopier copier;
  private final int ownRank;
  private final Arena lifetime = Arena.ofShared();
  private final MemorySegment segment;

  @SuppressWarnings("restricted")
  OpenWindow(
      GroupCommunicator comm,
      long[] sizes,
      @Nullable WindowPart[] parts,
      @Nullable MpiTransfers remote) {
    this.comm = comm;
    this.parts = parts;
    this.remote = remote;
    self = comm.context();
    ownRank = comm.rank();
    arguments =
        new WindowArguments(
            ownRank, sizes, remote == null ? self.progress().newFailureState() : remote.failure);
    direct = new SharedMemoryTransfers(self);
    copier = new BackgroundCopier(self, direct);
    self.leakTracker().opened(this, "a window");
    MemorySegment data = part(ownRank).data;
    segment = data.reinterpret(lifetime, _ -> keepMapped(data));
  }

  @Override
  public MemorySegment segment() {
    arguments.requireOpen("segment");
    return segment;
  }

  @Override
  public long bytes(int rank) {
    return arguments.sizeOf("bytes", rank);
  }

  @Override
  public boolean isDirect(int rank) {
    arguments.sizeOf("isDirect", rank);
    return parts[rank] != null;
  }

  @Override
  public void put(Span source, int rank, long offset) {
    MemorySegment memory = Buffers.readable(self, "put", source);
    long bytes = memory.byteSize();
    arguments.requireRange("put", rank, offset, bytes);
    if (remote == null) {
      MemorySegment.copy(memory, 0, part(rank).data, offset, bytes);
    } else {
      put(source, Region.of(0, bytes), rank, Region.of(offset, bytes));
    }
  }

  @Override
  public void get(int rank, long offset, Span into) {
    MemorySegment memory = Buffers.writable(self, "get", into);
    long bytes = memory.byteSize();
    arguments.requireRange("get", rank, offset, bytes);
    if (remote == null) {
      MemorySegment.copy(part(rank).data, offset, memory, 0, bytes);
      VarHandle.acquireFence(); // so that a loop which polls by get reads each time
    } else {
      get(rank, Region.of(offset, bytes), into, Region.of(0, bytes));
    }
  }

  @Override
  public void accumulate(Scale scale, Span source, int rank, long offset) {
    MemorySegment memory = Buffers.readable(self, "accumulate", source);
    long bytes = memory.byteSize();
    ScalarType type = source.type();
    arguments.requireRange("accumulate", rank, offset, bytes);
    arguments.requireSum("accumulate", scale, type, (bytes & (scale.elementBytes(type) - 1)) == 0);
    if (remote == null && !overlaps(memory, rank, offset, offset + bytes)) {
      try (RankLock _ = self.enter()) {
        direct.accumulate(scale, type, memory, part(rank), offset);
      }
    } else {
      accumulate(scale, source, Region.of(0, bytes), rank, Region.of(offset, bytes));
    }
  }

  @Override
  public void put(Span source, Region from, int rank, Region to) {
    run(checked("put", Verb.PUT, Scale.ONE, source, from, rank, to));
  }

  @Override
  public void get(int rank, Region from, Span into, Region to) {
    run(checked("get", Verb.GET, Scale.ONE, into, to, rank, from));
  }

  @Override
  public void accumulate(Scale scale, Span source, Region from, int rank, Region to) {
    run(checked("accumulate", Verb.ACCUMULATE, scale, source, from, rank, to));
  }

  @Override
  public Transfer startPut(Span source, Region from, int rank, Region to) {
    return start(checked("startPut", Verb.PUT, Scale.ONE, source, from, rank, to), true);
  }

  @Override
  public Transfer startGet(int rank, Region from, Span into, Region to) {
    return start(checked("startGet", Verb.GET, Scale.ONE, into, to, rank, from), true);
  }

  @Override
  public Transfer startAccumulate(Scale scale, Span source, Region from, int rank, Region to) {
    return start(checked("startAccumulate", Verb.ACCUMULATE, scale, source, from, rank, to), true);
  }

  @Override
  public void fence(int rank) {
    try (RankLock _ = self.enter()) {
      arguments.sizeOf("fence", rank);
      copier.finish(rank);
      if (remote != null) {
        remote.fence(rank);
      }
      VarHandle.fullFence();
    }
  }

  @Override
  public void fence() {
    arguments.requireOpen("fence");
    finishAll();
  }

  @Override
  public void barrier() {
    comm.runCollective(
        "barrier",
        () -> {
          arguments.requireOpen("barrier");
          finishAll();
          attend();
          comm.barrier();
          attend();
        });
  }

  @Override
  public long fetchAndAdd(int rank, long offset, long amount) {
    return atomic("fetchAndAdd", Atomic.ADD, LONG, rank, offset, amount, 0);
  }

  @Override
  public long swap(int rank, long offset, long value) {
    return atomic("swap", Atomic.SWAP, LONG, rank, offset, value, 0);
  }

  @Override
  public long compareAndSwap(int rank, long offset, long expected, long value) {
    return atomic("compareAndSwap", Atomic.COMPARE_AND_SWAP, LONG, rank, offset, value, expected);
  }

  @Override
  public int fetchAndAddInt(int rank, long offset, int amount) {
    return (int) atomic("fetchAndAddInt", Atomic.ADD, INT, rank, offset, amount, 0);
  }

  @Override
  public int swapInt(int rank, long offset, int value) {
    return (int) atomic("swapInt", Atomic.SWAP, INT, rank, offset, value, 0);
  }

  @Override
  public int compareAndSwapInt(int rank, long offset, int expected, int value) {
    return (int)
        atomic("compareAndSwapInt", Atomic.COMPARE_AND_SWAP, INT, rank, offset, value, expected);
  }

  @Override
  public void putAndRaise(Span source, Region from, int rank, Region to, long flag) {
    String name = "putAndRaise";
    arguments.requireCell(name, rank, flag, LONG);
    run(checked(name, Verb.PUT, Scale.ONE, source, from, rank, to));
    fence(rank);
    atomic(name, Atomic.ADD, LONG, rank, flag, 1, 0);
  }

  @Override
  public void awaitFlag(long flag, long count) {
    arguments.requireCell("awaitFlag", ownRank, flag, LONG);
    self.progress().await(new Raised(part(ownRank), flag, count));
    attend();
  }

  @Override
  public void close() {
    try (RankLock _ = self.enter()) {
      if (!arguments.close()) {
        return;
      }
      self.leakTracker().closed(this);
      try {
        finishAll();
      } finally {
        copier.stop();
        for (int rank = 0; rank < parts.length; rank++) {
          if (parts[rank] != null && (remote == null || rank != ownRank)) {
            part(rank).block.close();
          }
        }
        if (remote != null) {
          remote.close(); // and with it this rank's own block, once no rank can reach that
        }
        lifetime.close();
      }
    }
  }

  private TransferCall checked(
      String name, Verb verb, Scale scale, Span span, Region here, int rank, Region there) {
    arguments.requireRegions(name, span, here, rank, there);
    if (verb == Verb.ACCUMULATE) {
      int element = scale.elementBytes(span.type());
      arguments.requireSum(
          name, scale, span.type(), here.holdsWhole(element) && there.holdsWhole(element));
    }
    MemorySegment memory =
        verb == Verb.GET ? Buffers.writable(self, name, span) : Buffers.readable(self, name, span);
    return new TransferCall(verb, scale, span.type(), memory, here, rank, there);
  }

  private void run(TransferCall call) {
    start(call, false).await();
    VarHandle.acquireFence();
  }

  private Transfer start(TransferCall call, boolean mayReturnEarly) {
    try (RankLock _ = self.enter()) {
      if (call.here().bytes() == 0) {
        return Done.ALREADY;
      }
      MemorySegment touched =
          call.memory().asSlice(call.here().start, call.here().end - call.here().start);
      if (overlaps(touched, call.rank(), call.there().start, call.there().end)) {
        runThroughBuffer(call);
        return Done.ALREADY;
      }
      if (remote != null) {
        boolean sum = call.verb() == Verb.ACCUMULATE;
        remote.order(call.rank(), call.there().start, call.there().end, sum);
        remote.attend();
        if (sum || parts[call.rank()] == null) {
          return remote.start(call);
        }
      }
      if (mayReturnEarly) {
        return copier.start(call, part(call.rank()));
      }
      direct.run(call, part(call.rank()));
      return Done.ALREADY;
    }
  }

  /**
   * Returns whether a span lies in a range of a rank's part, as when it is a view of the window.
   */
  private boolean overlaps(MemorySegment memory, int rank, long start, long end) {
    WindowPart part = parts[rank];
    return part != null
        && memory.isNative()
        && memory.address() < part.data.address() + end
        && part.data.address() + start < memory.address() + memory.byteSize();
  }

  /** Reads all of a transfer's source before it writes any of its target. */
  private void runThroughBuffer(TransferCall call) {
    Region all = Region.of(0, call.here().bytes());
    try (NativeBuffer buffer = NativeBuffer.allocate(all.bytes())) {
      MemorySegment memory = buffer.segment();
      if (call.verb() != Verb.GET) {
        Copier.inward(call.memory(), call.here(), memory, all);
      }
      run(
          new TransferCall(
              call.verb(), call.scale(), call.type(), memory, all, call.rank(), call.there()));
      if (call.verb() == Verb.GET) {
        Copier.outward(memory, all, call.memory(), call.here());
      }
    }
  }

  private long atomic(
      String name, Atomic atomic, ScalarType type, int rank, long at, long value, long expected) {
    try (RankLock _ = self.enter()) {
      arguments.requireCell(name, rank, at, type);
      attend();
      return remote != null
          ? remote.atomic(atomic, type, rank, at, value, expected)
          : direct.atomic(atomic, type, part(rank), at, value, expected);
    }
  }

  private void finishAll() {
    try (RankLock _ = self.enter()) {
      copier.finish();
      if (remote != null && !remote.failure.hasFailed()) {
        remote.fence();
      }
      VarHandle.fullFence();
    }
  }

  private void attend() {
    if (remote != null) {
      try (RankLock _ = self.enter()) {
        remote.attend();
      }
    }
  }

  private WindowPart part(int rank) {
    return Objects.requireNonNull(parts[rank]);
  }

  @SuppressWarnings("ReachabilityFenceUsage") // it is the action itself that holds the memory
  private static void keepMapped(MemorySegment data) {
    Reference.reachabilityFence(data);
  }

  private record Raised(WindowPart part, long flag, long count) implements Awaited {
    @Override
    public boolean poll() {
      return part.flag(flag) >= count;
    }

    @Override
    public String describe() {
      return "its window's flag at offset %d to rise from %d to %d"
          .formatted(flag, part.flag(flag), count);
    }
  }
}
