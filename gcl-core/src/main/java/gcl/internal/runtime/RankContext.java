package gcl.internal.runtime;

import gcl.error.CommunicationException;
import gcl.halo.Route;
import gcl.internal.os.Affinity;
import gcl.internal.os.IdleStrategy;
import gcl.internal.os.Scratch;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.spi.RankLock;
import gcl.internal.trace.Recorder;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.Progress;
import gcl.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What all the communicators and exchanges of one rank have in common. Collectives block, so one
 * set of buffers serves them all.
 */
public final class RankContext {
  private static final int ID_BITS = 40;

  final Pending pending;
  RecursiveDoubling rounds = new RecursiveDoubling();
  Scratch scratch = new Scratch();

  /** For a copy that lives while {@link #scratch} is in use. */
  Scratch spare = new Scratch();

  /** Carries the {@link CallChecks} of all communicators, in the checking mode. */
  @Nullable Endpoint checkEndpoint;

  /** Whether a collective has sent or received something, and is not yet over. */
  boolean midway;

  boolean hasOpenedDevice;

  private final Transport transport;
  private final Settings settings;
  private final Progress progress;
  private final Tags tags = new Tags();
  private final OpenExchanges openExchanges = new OpenExchanges();
  private final Map<Object, Runnable> deferredWrites = new LinkedHashMap<>();
  private final LeakTracker leakTracker;
  private final Recorder recorder;
  private @Nullable GroupCommunicator alone;
  private long ids;
  private boolean left;

  RankContext(Transport transport, Settings settings) {
    this.transport = transport;
    this.settings = settings;
    progress = new Progress(transport, settings);
    leakTracker = new LeakTracker(transport.wire().rank(), settings.get(Setting.CHECKING));
    recorder = new Recorder(transport.wire().rank());
    pending = new Pending(progress, recorder);
  }

  public Transport transport() {
    return transport;
  }

  public Settings settings() {
    return settings;
  }

  public Progress progress() {
    return progress;
  }

  public OpenExchanges openExchanges() {
    return openExchanges;
  }

  public LeakTracker leakTracker() {
    return leakTracker;
  }

  public Recorder recorder() {
    return recorder;
  }

  /** Takes the rank's lock. */
  public RankLock enter() {
    return progress.enter();
  }

  /**
   * Waits for a thread of this host that is in the middle of a copy, a sum or a swap. That thread
   * needs no call from the program, so this is no stall that could be a deadlock, and any thread
   * may wait like this.
   */
  public void awaitThread(BooleanSupplier done, String awaited) {
    Duration timeout = settings.get(Setting.TIMEOUT);
    if (!IdleStrategy.within(timeout, done)) {
      throw new CommunicationException(
          "rank %d waited %.1f s for %s; check whether a process of this host is stopped"
              .formatted(transport.wire().rank(), timeout.toMillis() / 1e3, awaited));
    }
  }

  /** Returns the open files that are written behind the solver, each with the way to flush it. */
  public Map<Object, Runnable> deferredWrites() {
    return deferredWrites;
  }

  /** Waits for the last records of those files, and throws if one has failed. */
  public void flushDeferredWrites() {
    deferredWrites.values().forEach(Runnable::run);
  }

  /** Returns whether other processes of the job could reach fields that lie in shared memory. */
  public boolean sharesFields() {
    return settings.sharesMemory()
        && settings.get(Setting.ROUTE).stream().allMatch(Route.STRAIGHT::equals)
        && transport.sharedMemory().hasOtherProcesses();
  }

  /** Returns how many threads this rank may keep busy. */
  public int cores() {
    return settings
        .get(Setting.CORES_PER_RANK)
        .orElseGet(() -> Math.min(transport.coresPerRank(), Affinity.get().length));
  }

  /** Returns a number above 0 that no rank of the job has had or will have. */
  public long freshId() {
    return (long) transport.wire().rank() << ID_BITS | ++ids;
  }

  public Tags tags() {
    return tags;
  }

  /**
   * Gives up the messages of a collective that has failed. MPI cannot take back a send, so those in
   * the library's own buffers are left to run, and later collectives get new buffers.
   */
  void cancelPending(Throwable cause) {
    pending.cancel(cause);
    rounds = new RecursiveDoubling();
    scratch = new Scratch();
    spare = new Scratch();
  }

  /** Returns whether a message lies outside the library's own buffers. */
  boolean isUsers(MemorySegment data) {
    return !(lies(data, rounds.buffers()) || lies(data, scratch.all()) || lies(data, spare.all()));
  }

  GroupCommunicator selfCommunicator(Group any) {
    if (alone == null) {
      alone = Subgroups.self(any);
    }
    return alone;
  }

  void requireJob(String call) {
    if (left) {
      throw new IllegalStateException(
          call
              + " was called after its job had ended; use a communicator and its requests within the job");
    }
  }

  /**
   * Makes every later call on this rank's communicators throw. It does not touch the transport,
   * whose owner frees the endpoints that are still open.
   */
  public void leave() {
    left = true;
    leakTracker.releaseAll();
  }

  boolean hasLeft() {
    return left;
  }

  private static boolean lies(MemorySegment data, MemorySegment buffer) {
    long offset = data.address() - buffer.address();
    return data.isNative() && offset >= 0 && offset <= buffer.byteSize();
  }
}
