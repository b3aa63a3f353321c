package gcl.window;

import gcl.internal.runtime.RankContext;
import gcl.internal.spi.Activity;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.FailureState;
import gcl.internal.transport.Progress;
import gcl.internal.transport.RmaWindow;
import gcl.internal.transport.mpi.binding.MpiWindow.Atomic;
import gcl.internal.transport.mpi.binding.MpiWindow.Verb;
import gcl.memory.ScalarType;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** One rank's transfers through MPI, on a window whose parts are not all mapped everywhere. */
final class MpiTransfers implements Activity {
  private static final int MOST_IN_FLIGHT = 256;
  private static final long MOST_BYTES_IN_FLIGHT = 64 << 20;

  /** The range that complete writes to one rank have touched since the last fence. */
  private record Written(long start, long end, boolean onlySums) {
    Written with(Written other) {
      return new Written(
          Math.min(start, other.start), Math.max(end, other.end), onlySums && other.onlySums);
    }
  }

  private record Wait(BooleanSupplier over, int worldRank, String purpose) implements Awaited {
    @Override
    public boolean poll() {
      return over.getAsBoolean();
    }

    @Override
    public String describe() {
      return "rank %d in a window's %s".formatted(worldRank, purpose);
    }
  }

  final FailureState failure;
  private final RmaWindow rma;
  private final RankContext self;
  private final Progress progress;
  private final int[] members;
  private final boolean oneHost;
  private final Adder adder = new Adder();
  private final ArrayDeque<RemoteTransfer> inFlight = new ArrayDeque<>();
  private final BitSet unfenced = new BitSet();
  private final Map<Integer, Written> written = new HashMap<>();
  private long bytesInFlight;

  MpiTransfers(RmaWindow rma, RankContext self, int[] members) {
    this.rma = rma;
    this.self = self;
    this.members = members;
    progress = self.progress();
    failure = progress.newFailureState();
    oneHost = Arrays.stream(members).mapToLong(self.transport()::hostOf).distinct().count() == 1;
    progress.add(this);
  }

  Transfer start(TransferCall call) {
    while (inFlight.size() >= MOST_IN_FLIGHT || bytesInFlight > MOST_BYTES_IN_FLIGHT) {
      awaitOver(inFlight.getFirst(), "transfer");
      advance();
    }
    var transfer = new RemoteTransfer(call, rma, adder);
    inFlight.addLast(transfer);
    bytesInFlight += call.here().bytes();
    if (call.verb() != Verb.GET) {
      unfenced.set(call.rank());
    }
    transfer.advance();
    return new Request(transfer);
  }

  /**
   * Keeps an access behind this rank's complete writes to the same bytes. MPI itself orders only
   * accumulates.
   */
  void order(int rank, long start, long end, boolean sum) {
    Written range = written.get(rank);
    if (range != null && start < range.end && range.start < end && !(sum && range.onlySums)) {
      fence(rank);
    }
  }

  long atomic(Atomic atomic, ScalarType type, int rank, long offset, long value, long expected) {
    order(rank, offset, offset + type.bytes(), false);
    long at = WindowPart.HEADER_BYTES + offset;
    return atomic == Atomic.COMPARE_AND_SWAP && oneHost
        ? compareAndSwapUnderLock(type, rank, at, value, expected)
        : fetch(atomic, type, rank, at, value, expected);
  }

  void fence(int rank) {
    for (RemoteTransfer transfer : List.copyOf(inFlight)) {
      if (transfer.call.rank() == rank) {
        awaitOver(transfer, "fence");
      }
    }
    if (unfenced.get(rank)) {
      flush(rank, rma.ping(rank));
    }
    written.remove(rank);
  }

  void fence() {
    while (!inFlight.isEmpty()) {
      awaitOver(inFlight.getFirst(), "fence");
      advance();
    }
    int[] ranks = unfenced.stream().toArray();
    List<BooleanSupplier> pings = unfenced.stream().mapToObj(rma::ping).toList();
    for (int n = 0; n < ranks.length; n++) {
      flush(ranks[n], pings.get(n));
    }
    written.clear();
  }

  /** Serves other ranks, in case this one polls its own part, and orders its loads and stores. */
  void attend() {
    progress.advance();
    rma.sync();
  }

  void close() {
    progress.remove(this);
    rma.close();
  }

  @Override
  public boolean advance() {
    boolean moved = false;
    while (!inFlight.isEmpty()) {
      moved |= inFlight.getFirst().advance();
      if (!inFlight.getFirst().isOver()) {
        break;
      }
      bytesInFlight -= inFlight.removeFirst().call.here().bytes();
    }
    return moved;
  }

  private long fetch(Atomic atomic, ScalarType type, int rank, long at, long value, long expected) {
    BooleanSupplier answered = rma.startAtomic(atomic, type, rank, at, value, expected);
    await(new Wait(answered, members[rank], "atomic operation"));
    rma.flush(rank);
    return rma.fetched(type);
  }

  /** Within one host, Open MPI 4 crashes in a 64-bit {@code MPI_Compare_and_swap}. */
  private long compareAndSwapUnderLock(
      ScalarType type, int rank, long at, long value, long expected) {
    self.awaitThread(() -> swapLock(rank, 1) == 0, "another compare-and-swap on the same window");
    long old = fetch(Atomic.ADD, type, rank, at, 0, 0);
    if (old == expected) {
      fetch(Atomic.SWAP, type, rank, at, value, 0);
    }
    swapLock(rank, 0);
    return old;
  }

  private long swapLock(int rank, long value) {
    return fetch(Atomic.SWAP, ScalarType.LONG, rank, WindowPart.MPI_LOCK, value, 0);
  }

  /** A flush blocks, so it is called only once the rank has answered within the deadline. */
  private void flush(int rank, BooleanSupplier ping) {
    await(new Wait(ping, members[rank], "fence"));
    rma.flush(rank);
    unfenced.clear(rank);
  }

  /** After a wait that is cut short, nobody knows which transfers have taken effect. */
  private void await(Wait wait) {
    failure.requireNone("the window");
    try {
      progress.await(wait);
    } catch (Throwable t) {
      failure.record(t);
      progress.remove(this);
      throw t;
    }
  }

  private void awaitOver(RemoteTransfer transfer, String purpose) {
    await(until(transfer, transfer::isOver, purpose));
  }

  private Wait until(RemoteTransfer transfer, BooleanSupplier reached, String purpose) {
    BooleanSupplier over =
        () -> {
          transfer.advance();
          return reached.getAsBoolean();
        };
    return new Wait(over, members[transfer.call.rank()], purpose);
  }

  private final class Request implements Transfer {
    private final RemoteTransfer transfer;
    private boolean seenComplete;

    Request(RemoteTransfer transfer) {
      this.transfer = transfer;
    }

    @Override
    public boolean test() {
      try (RankLock _ = self.enter()) {
        if (!transfer.isComplete()) {
          failure.requireNone("the window");
          progress.test(until(transfer, transfer::isComplete, "transfer"));
        }
        return noteIfComplete();
      }
    }

    @Override
    public void await() {
      try (RankLock _ = self.enter()) {
        if (!transfer.isComplete()) {
          MpiTransfers.this.await(until(transfer, transfer::isComplete, "transfer"));
        }
        noteIfComplete();
      }
    }

    private boolean noteIfComplete() {
      TransferCall call = transfer.call;
      if (!seenComplete && transfer.isComplete()) {
        seenComplete = true;
        if (call.verb() != Verb.GET) {
          var range = new Written(call.there().start, call.there().end, call.verb() != Verb.PUT);
          written.merge(call.rank(), range, Written::with);
        }
      }
      return seenComplete;
    }
  }
}
