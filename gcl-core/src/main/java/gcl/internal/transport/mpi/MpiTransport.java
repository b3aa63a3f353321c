package gcl.internal.transport.mpi;

import gcl.error.CommunicationException;
import gcl.error.RankFailedException;
import gcl.internal.os.ExitGuard;
import gcl.internal.os.Failure;
import gcl.internal.os.HeapReserve;
import gcl.internal.os.IdleStrategy;
import gcl.internal.os.NativeBuffer;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.RmaWindow;
import gcl.internal.transport.SharedHeap;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.Transport;
import gcl.internal.transport.WaitTimeout;
import gcl.internal.transport.mpi.binding.MpiBinding;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiException;
import java.time.Duration;
import java.util.Optional;

/**
 * One rank's part in one job on MPI. It works on copies of the communicator that it is given: the
 * wire, and one for control, which carries the {@link DeadlockDetector}, {@link ReturnedRanks},
 * {@link FailureClaims} and the votes of the {@link Communicators}.
 */
public final class MpiTransport implements Transport {
  /** MPI finishes some sends and answers after their requests are complete, if it is called. */
  private static final int IDLE_ADVANCES_PER_CALL = 128;

  /** MPI shows no progress within a message, so each byte under way is given time, at 10 MB/s. */
  private static final long NANOS_PER_BYTE = 100;

  /** How long a failing rank waits for another of its threads to leave the library. */
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(1);

  /** So many bytes go in many fragments, each of which waits for a call to MPI on both sides. */
  private static final long PIPELINED_BYTES = 256 << 10;

  private final MpiBinding binding;
  private final WaitTimeout timeout;
  private final WaitTimeout timeoutAtEnd;
  private final Runnable ended;
  private final RequestPool requests;
  private final RmaWindows windows;
  private final Communicators communicators;
  private final MpiEndpoint control;
  private final Endpoint wire;
  private final Hosts hosts;

  private final DeadlockDetector deadlockDetector;
  private final ReturnedRanks returnedRanks;
  private final FailureClaims claims;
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
    control = new MpiEndpoint(requests, Polling.copy(timeout, parent));
    returnedRanks = new ReturnedRanks(control);
    claims = new FailureClaims(control);
    communicators = new Communicators(requests, timeout, control, returnedRanks);
    windows = new RmaWindows(requests, timeout, communicators);
    wire = communicators.openWorld();
    hosts = new Hosts(control.rank(), control.size(), communicators::orAllReduce);
    deadlockDetector =
        new DeadlockDetector(
            control.comm(),
            binding.newRequest(),
            this::dataMayCome,
            settings.get(Setting.CHECKING));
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
      return communicators.open(members, id);
    } catch (MpiException e) {
      throw new CommunicationException(
          "rank %d has %d communicators open and cannot make another; close some. %s"
              .formatted(wire.rank(), communicators.count() - 2, e.getMessage()),
          e);
    }
  }

  @Override
  public RmaWindow expose(int[] members, long id, NativeBuffer block, long longest) {
    try (RankLock _ = requests.enter()) {
      communicators.freeClosed(members);
      return windows.open(communicators.create(members, id), members, block, longest);
    }
  }

  @Override
  public void freeClosed(int[] members) {
    try (RankLock _ = requests.enter()) {
      communicators.freeClosed(members);
    }
  }

  @Override
  public long hostOf(int rank) {
    return hosts.hostOf(rank);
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
      control.probe(Endpoint.ANY, ControlTags.CLAIM);
    }
    return requests.advance();
  }

  @Override
  public boolean needsPolling() {
    return !crowded() && bytesUnderWay() >= PIPELINED_BYTES;
  }

  @Override
  public RankLock lock() {
    return requests.lock;
  }

  @Override
  public boolean hasReturned(int rank) {
    return !allReturned && returnedRanks.hasReturned(rank) && !dataMayCome();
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
    claims.passOn();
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
            returnedRanks.answer();
            claims.passOn();
            return deadlockDetector.allLeft(returnedRanks.settled());
          });
      allReturned = true;
    }
  }

  private Error abort(Throwable cause) {
    if (!IdleStrategy.within(LOCK_TIMEOUT, requests.lock::tryTake) || requests.isClosed()) {
      Abort.process(new RankFailedException(wire.rank(), cause));
    }
    return Abort.job(binding, wire.rank(), claims, cause);
  }

  private void requireMpi() {
    if (binding.finalised()) {
      requests.close();
      throw new IllegalStateException("MPI was finalised under an open World; close that first");
    }
  }

  private boolean dataMayCome() {
    return System.nanoTime() - stalledSince < bytesUnderWay() * NANOS_PER_BYTE;
  }

  private long bytesUnderWay() {
    return requests.bytesUnderWay() + windows.bytesUnderWay();
  }

  private void free() {
    windows.closeAll();
    requests.settle();
    communicators.freeAll();
    requests.close();
    ended.run();
  }
}
