package gcl.internal.transport.mpi;

import gcl.error.CommunicationException;
import gcl.error.RankFailedException;
import gcl.internal.os.ExitGuard;
import gcl.internal.os.Failure;
import gcl.internal.os.HeapReserve;
import gcl.internal.os.HostName;
import gcl.internal.os.IdleStrategy;
import gcl.internal.os.NativeBuffer;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import gcl.internal.transport.RmaWindow;
import gcl.internal.transport.SharedHeap;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.Transport;
import gcl.internal.transport.WaitTimeout;
import gcl.internal.transport.mpi.binding.MpiBinding;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * One rank's part in one job on MPI. It works on copies of the communicator that it is given: the
 * wire, and one for control, which carries the {@link DeadlockDetector}, {@link Departures} and the
 * claims of an {@link Abort}.
 */
public final class MpiTransport implements Transport {
  /** MPI finishes some sends and answers after their requests are complete, if it is called. */
  private static final int IDLE_ADVANCES_PER_CALL = 128;

  /** MPI shows no progress within a message, so each byte under way is given time, at 10 MB/s. */
  private static final long NANOS_PER_BYTE = 100;

  /** How long a failing rank waits for another of its threads to leave the library. */
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(1);

  /** The last of the tags on the control communicator that have one use. */
  private static final int ARRIVAL_TAG = Departures.LAST_TAG + 1;

  /** A member that takes longer is asked whether it has returned. */
  private static final Duration PROMPT_ARRIVAL = Duration.ofMillis(500);

  private final MpiBinding binding;
  private final WaitTimeout timeout;
  private final WaitTimeout timeoutAtEnd;
  private final Runnable ended;
  private final RequestPool requests;
  private final RmaWindows windows;
  private final Set<MpiEndpoint> endpoints = new HashSet<>();
  private final MpiComm controlComm;
  private final Endpoint control;
  private final MpiComm wireComm;
  private final Endpoint wire;
  private final Hosts hosts;
  private final String host = HostName.get();
  private final DeadlockDetector deadlockDetector;
  private final Departures departures;
  private int idleAdvances;
  private boolean stalled;
  private long stalledSince;
  private boolean allReturned;
  private volatile boolean failed;

  MpiTransport(MpiBinding binding, MpiComm parent, Settings settings, Runnable ended) {
    this.binding = binding;
    this.ended = ended;
    timeout = MpiRuntime.startTimeout(parent.rank(), settings);
    timeoutAtEnd = timeout.withoutTimeout();
    requests = new RequestPool(binding, new RankLock(parent.rank()));
    windows = new RmaWindows(requests, timeout);
    controlComm = copy(parent);
    control = new MpiEndpoint(requests, controlComm, endpoints);
    wireComm = copy(controlComm);
    wire = new MpiEndpoint(requests, wireComm, endpoints);
    var introductions = new Gathering(binding.newRequest(), controlComm, Hosts.introduction());
    Polling.await(timeout, "MPI_Iallgather", introductions::test);
    hosts = new Hosts(introductions, wire.rank());
    deadlockDetector =
        new DeadlockDetector(
            controlComm, binding.newRequest(), this::dataMayCome, settings.get(Setting.CHECKING));
    departures = new Departures(control);
  }

  @Override
  public String name() {
    return binding.name();
  }

  @Override
  public Endpoint wire() {
    return wire;
  }

  @Override
  public Endpoint open(int[] members, long id) {
    try (RankLock _ = requests.enter()) {
      return new MpiEndpoint(requests, create(members, id), endpoints);
    } catch (MpiException e) {
      throw new CommunicationException(
          "rank %d has %d communicators open and cannot make another; close some. %s"
              .formatted(wire.rank(), endpoints.size() - 2, e.getMessage()),
          e);
    }
  }

  @Override
  public RmaWindow expose(int[] members, long id, NativeBuffer block, long longest) {
    try (RankLock _ = requests.enter()) {
      return windows.open(create(members, id), members, block, longest);
    }
  }

  @Override
  public String host() {
    return host;
  }

  @Override
  public SharedMemory sharedMemory() {
    return hosts;
  }

  @Override
  public Optional<SharedHeap> sharedHeap() {
    return Optional.empty();
  }

  @Override
  public int spareCores() {
    return hosts.spareCores();
  }

  @Override
  public int coresPerRank() {
    return hosts.coresPerRank();
  }

  @Override
  public boolean advance() {
    boolean serving = windows.advance();
    if (requests.isIdle() && (serving || ++idleAdvances % IDLE_ADVANCES_PER_CALL == 0)) {
      control.probe(Endpoint.ANY, Abort.TAG);
    }
    return requests.advance();
  }

  @Override
  public RankLock lock() {
    return requests.lock;
  }

  @Override
  public boolean hasReturned(int rank) {
    return !allReturned && departures.hasReturned(rank) && !dataMayCome();
  }

  /** A rank that fails aborts the job, so only its own other threads can learn of that here. */
  @Override
  public void checkJob() {
    requests.requireAccess();
    if (failed) {
      throw new CommunicationException("this rank has failed on another thread");
    }
  }

  @Override
  public void stalled(Awaited awaited) {
    if (!stalled) {
      stalled = true;
      stalledSince = System.nanoTime();
    }
    if (!allReturned) {
      deadlockDetector.stalled(awaited);
    }
  }

  @Override
  public void resumed() {
    stalled = false;
    deadlockDetector.resumed();
  }

  /**
   * Runs this rank's {@code program} and then leaves. If it throws, this prints why and aborts the
   * job, as the other ranks may be anywhere.
   */
  public void runAndLeave(Runnable program) {
    try {
      HeapReserve.keep();
      ExitGuard.run(wire.rank(), () -> false, () -> binding.abort(Failure.WHILE_RUNNING), program);
      try (RankLock _ = requests.enter()) {
        awaitReturns();
        free();
      }
    } catch (Throwable t) {
      failed = true;
      HeapReserve.release();
      try {
        throw abort(t);
      } catch (OutOfMemoryError e) {
        throw HeapReserve.halt(e);
      }
    }
  }

  /**
   * Waits until all ranks leave, and frees all that the job holds.
   *
   * @throws CommunicationException if the other ranks can never leave, as they wait for this one
   */
  public void leave() {
    if (requests.isClosed()) {
      return;
    }
    requireMpi();
    try (RankLock _ = requests.enter()) {
      try {
        if (!deadlockDetector.hasFoundDeadlock()) {
          awaitReturns();
          free();
        }
      } finally {
        requests.close();
      }
    }
  }

  @Override
  public void awaitReturns() {
    if (allReturned) {
      return;
    }
    requireMpi();
    try (RankLock _ = requests.enter()) {
      deadlockDetector.requireNoDeadlock();
      Polling.await(
          timeoutAtEnd,
          "the end of the job",
          () -> {
            requests.advance();
            departures.answer();
            return deadlockDetector.allLeft(departures.settled());
          });
      allReturned = true;
    }
  }

  private Error abort(Throwable cause) {
    if (!IdleStrategy.within(LOCK_TIMEOUT, requests.lock::tryTake) || requests.isClosed()) {
      Abort.process(new RankFailedException(wire.rank(), cause));
    }
    return Abort.job(binding, control, cause);
  }

  private void requireMpi() {
    if (binding.finalised()) {
      requests.close();
      throw new IllegalStateException("MPI was finalised under an open World; close that first");
    }
  }

  private boolean dataMayCome() {
    long bytes = requests.bytesUnderWay() + windows.bytesUnderWay();
    return System.nanoTime() - stalledSince < bytes * NANOS_PER_BYTE;
  }

  private void free() {
    windows.freeAll();
    requests.settle();
    List.copyOf(endpoints).forEach(Endpoint::close);
    requests.close();
    ended.run();
  }

  /** Only a copy can be made without blocking, which in MPICH holds on to a shared core. */
  private MpiComm create(int[] members, long id) {
    awaitMembers(members);
    if (members.length == wire.size()
        && IntStream.range(0, members.length).allMatch(rank -> members[rank] == rank)) {
      return copy(wireComm);
    }
    // Open MPI does not keep this call's messages apart from others with its tag.
    int tag = Endpoint.MAX_TAG - Math.floorMod(id, Endpoint.MAX_TAG - ARRIVAL_TAG);
    return Polling.blocking(
        timeout, "MPI_Comm_create_group", () -> controlComm.subset(members, tag), Abort::process);
  }

  /**
   * Waits, in a barrier of empty messages, until all members are about to make a communicator. One
   * that has failed on its way here never comes, which MPI's own call could not find out.
   */
  private void awaitMembers(int[] members) {
    int own = IntStream.range(0, members.length).filter(n -> members[n] == wire.rank()).sum();
    for (int distance = 1; distance < members.length; distance *= 2) {
      int from = members[(own - distance + members.length) % members.length];
      control.send(members[(own + distance) % members.length], ARRIVAL_TAG, MemorySegment.NULL);
      MessageTransfer arrival = control.receive(from, ARRIVAL_TAG, MemorySegment.NULL);
      BooleanSupplier arrived =
          () -> {
            requests.advance();
            return arrival.test();
          };
      if (!IdleStrategy.within(PROMPT_ARRIVAL, arrived)) {
        Polling.await(
            timeout,
            "making a communicator",
            () -> departures.hasReturned(from) || arrived.getAsBoolean());
        if (!IdleStrategy.within(PROMPT_ARRIVAL, arrived)) {
          throw new CommunicationException(
              "rank %d has returned but rank %d waits for it in making a communicator; check that all ranks make the same calls in the same order"
                  .formatted(from, wire.rank()));
        }
      }
    }
  }

  private MpiComm copy(MpiComm comm) {
    MpiComm.Copying copying = comm.startCopy();
    Polling.await(timeout, "MPI_Comm_idup", copying::test);
    return copying.result().get();
  }
}
