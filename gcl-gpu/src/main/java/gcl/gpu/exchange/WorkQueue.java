package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.Event;
import gcl.gpu.trial.Handicaps;
import gcl.internal.os.IdleStrategy;
import gcl.internal.os.Resources;
import gcl.internal.settings.Setting;
import gcl.internal.spi.Activity;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.Leftover;
import gcl.internal.spi.RankServices;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A driver's queue as its rank uses it: waits for it go through the rank's progress, and a failure
 * ends every wait on the device.
 */
public final class WorkQueue {
  private static final Duration GRACE = Duration.ofSeconds(1);
  private static final int LAUNCHES_BETWEEN_EVENTS = 512;

  /**
   * After a failure a kernel of any rank may still use its host pages, so they stay mapped until
   * the queues of all ranks have drained.
   */
  private static final Queue<Object> failedQueues = new ConcurrentLinkedQueue<>();

  private record LentBuffers(SignalPage signals, Resources resources) {}

  private final Driver driver;
  private final RankServices self;
  private final Event end;
  private final Event throttleEvent;
  private final BounceBuffer bounce;
  private final @Nullable GraphReplay replay;
  private final Wait wait;
  private final List<GpuExecutor> executors = new ArrayList<>();
  private final List<LentBuffers> lentBuffers = new ArrayList<>();
  private final List<Resources> halfConnected = new ArrayList<>();
  private Optional<Runnable> cancelFreeAtEnd = Optional.empty();
  private int sharers;
  private long launches;
  private boolean failed;
  private boolean closed;

  /** Takes over a driver, whose device {@code sharers} ranks use, this one included. */
  public WorkQueue(Driver driver, RankServices self, int sharers) {
    this.driver = driver;
    this.self = self;
    this.sharers = sharers;
    end = driver.event();
    throttleEvent = driver.event();
    wait = new Wait();
    bounce = new BounceBuffer(this, driver);
    replay = driver.recorder().map(recorder -> new GraphReplay(this, self, recorder)).orElse(null);
  }

  /** Returns the driver, unless the queue has failed or is closed. */
  public Driver driver() {
    requireSound();
    return driver;
  }

  /** Throws if the queue has failed, or is closed and so has freed its kernels. */
  public void requireSound() {
    if (closed || failed) {
      throw new IllegalStateException(
          closed
              ? "the device is closed; close it after the grids that use it"
              : "the device has failed before; its fields cannot be trusted");
    }
  }

  /** Returns whether the queue has neither failed nor been closed. */
  public boolean isSound() {
    return !failed && !closed;
  }

  /** Takes note that at least so many ranks use the device. */
  public void noteSharers(int count) {
    sharers = Math.max(sharers, count);
  }

  /** Waits for all that is queued, and throws if a wait on the device has timed out. */
  public void finish() {
    requireSound();
    try {
      end.set();
      await(end);
      requireExecutorsSound();
    } catch (RuntimeException | Error e) {
      fail();
      throw e;
    }
  }

  /**
   * Comes before a kernel's launch, and waits if very many are queued. An OpenCL driver would take
   * any number, and the memory for them. CUDA has a limit of its own, and an event would cut a
   * graph short.
   */
  public void throttleLaunches() {
    if (replay == null && ++launches % LAUNCHES_BETWEEN_EVENTS == 0) {
      await(throttleEvent);
      throttleEvent.set();
    }
  }

  /** Runs a step so many times, and replays what recurs if the driver can. */
  public void repeat(int times, Runnable step) {
    requireSound();
    if (replay != null && !replay.isRunning()) {
      replay.run(times, step);
    } else {
      for (int n = 0; n < times; n++) {
        step.run();
      }
    }
  }

  /** Throws if an exchange has failed on the device, unless that is known. It calls no driver. */
  public void requireExecutorsSound() {
    for (int n = 0; isSound() && n < executors.size(); n++) {
      executors.get(n).requireSound();
    }
  }

  /** Copies any segment into a buffer from a byte offset on, and waits for that. */
  public void upload(MemorySegment from, Buffer to, long offset) {
    transfer(() -> bounce.upload(from, to, offset));
    finish();
  }

  /** Fills any segment from a byte offset of a buffer on, and waits for that. */
  public void download(Buffer from, long offset, MemorySegment to) {
    transfer(() -> bounce.download(from, offset, to));
  }

  /** Has the job's end do what {@link #close} could not, or was never called to do. */
  public void freeAtEnd(Runnable last) {
    cancelFreeAtEnd = self.freeAtEnd(new LeftoverQueue(last));
  }

  /** Closes the executors that are still open, runs {@code last}, and frees the driver. */
  public void close(Runnable last) {
    try {
      if (executors.stream().anyMatch(GpuExecutor::isInStep)) {
        fail(); // its neighbours may be writing to its buffers
      }
      if (isSound()) {
        finish();
        List.copyOf(executors).forEach(GpuExecutor::close);
        last.run();
        // A loan that is not back by then stays allocated, as closing waits for no other rank.
        IdleStrategy.within(GRACE, this::reap);
        if (lentBuffers.isEmpty() || cancelFreeAtEnd.isEmpty()) {
          cancelFreeAtEnd.ifPresent(Runnable::run);
          closeDriver();
        }
      }
    } finally {
      closed = true;
    }
  }

  /** Returns whether launches are being held back, so that they can be replayed. */
  boolean isRecording() {
    return replay != null && replay.isRunning();
  }

  /** Queues what has been held back, if anything. */
  void submit() {
    if (replay != null) {
      replay.submit();
    }
  }

  /** Returns the most steps by which the host is ahead of the device in any exchange. */
  long stepsAhead() {
    long most = 0;
    for (int n = 0; n < executors.size(); n++) {
      most = Math.max(most, executors.get(n).stepsAhead());
    }
    return most;
  }

  /** Completes "rank 2 waits for ..." for a wait on the queue. Any thread may call it. */
  String describeWait() {
    return Arrays.stream(executors.toArray(GpuExecutor[]::new))
        .filter(Objects::nonNull) // the rank's thread may be changing the list
        .flatMap(executor -> executor.awaitedByDevice().stream())
        .findFirst()
        .map(what -> "its device, which waits for " + what)
        .orElse("its device");
  }

  int sharers() {
    return sharers;
  }

  /** Returns how long a wait on the device may last, in an exchange that is being planned. */
  long timeoutNanos() {
    return Handicaps.DEVICE_TIMEOUT.orElse(self.settings().get(Setting.TIMEOUT)).toNanos();
  }

  void add(GpuExecutor executor) {
    executors.add(executor);
    reap();
  }

  void remove(GpuExecutor executor) {
    executors.remove(executor);
    reap();
  }

  /** Frees buffers once the neighbour has let go of them, which CUDA's IPC demands. */
  void closeOnceReleased(SignalPage signals, Resources resources) {
    lentBuffers.add(new LentBuffers(signals, resources));
  }

  /** Keeps what an executor that failed to connect had come to hold. */
  void retain(Resources resources) {
    halfConnected.add(resources);
  }

  void await(Event event) {
    wait.event = event;
    self.await(wait, wait);
  }

  /** Returns whether the device holds a wait that a neighbour has not yet queued the signal for. */
  boolean starved() {
    for (int n = 0; n < executors.size(); n++) {
      if (executors.get(n).starves()) {
        return true;
      }
    }
    return false;
  }

  /** Lets the device's threads run, if it needs the core that this rank polls on. */
  @SuppressWarnings("ThreadPriorityCheck") // yielding is for speed alone
  void yieldToDevice() {
    if (driver.traits().cpu()) {
      Thread.yield();
    }
  }

  /** Ends the device's waits, and gives it a moment to drain, so that the process can end. */
  void fail() {
    if (!isSound()) {
      return;
    }
    failed = true;
    failedQueues.add(this);
    executors.forEach(GpuExecutor::cancel);
    drained(); // if the device itself has failed, the caller is throwing the first sign of that
  }

  /** Returns whether the queue empties within the grace period. */
  private boolean drained() {
    try {
      end.set();
      return IdleStrategy.within(GRACE, end::reached);
    } catch (RuntimeException _) {
      return false; // the device itself has failed
    }
  }

  private void closeDriver() {
    end.close();
    throttleEvent.close();
    bounce.close();
    driver.close();
  }

  /** A transfer that is cut short may leave a copy in the queue, so none can follow it. */
  private void transfer(Runnable pieces) {
    requireSound();
    try {
      pieces.run();
    } catch (RuntimeException | Error e) {
      fail();
      throw e;
    }
  }

  private boolean reap() {
    for (LentBuffers loan : List.copyOf(lentBuffers)) {
      if (loan.signals.read(SignalPage.RELEASED) != 0) {
        lentBuffers.remove(loan);
        loan.resources.close();
      }
    }
    return lentBuffers.isEmpty();
  }

  /** The queue as its rank has left it. */
  private final class LeftoverQueue implements Leftover {
    private final Runnable last;

    LeftoverQueue(Runnable last) {
      this.last = last;
    }

    @Override
    public boolean drain() {
      fail();
      closed = true;
      return drained();
    }

    @Override
    public void free() {
      executors.forEach(executor -> executor.resources.close());
      halfConnected.forEach(Resources::close);
      lentBuffers.forEach(loan -> loan.resources.close());
      last.run();
      closeDriver();
      failedQueues.remove(WorkQueue.this);
    }
  }

  /** A wait for the device, which is at work unless it waits for a neighbour in its turn. */
  private final class Wait implements Awaited, Activity {
    private Event event = end;

    @Override
    public boolean poll() {
      return event.reached();
    }

    @Override
    public boolean advance() {
      yieldToDevice();
      return false;
    }

    @Override
    public boolean busy() {
      return !starved();
    }

    @Override
    public String describe() {
      return describeWait();
    }
  }
}
