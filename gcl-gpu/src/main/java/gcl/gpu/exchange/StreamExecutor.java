package gcl.gpu.exchange;

import gcl.gpu.driver.Driver;
import gcl.gpu.driver.Event;
import gcl.gpu.driver.LaunchRecorder;
import gcl.gpu.driver.Relay;
import gcl.gpu.driver.Traits;
import gcl.grid.DeviceMode;
import gcl.internal.os.Resources;
import gcl.internal.spi.Phase;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The modes async and gpu, in which the device's queue packs, signals, waits and unpacks.
 *
 * <p>The host holds a step back for three reasons. It forwards messages, which no device can send.
 * It keeps within a few steps of its device. And where ranks are threads, it queues a wait only
 * once the neighbour has queued the signal: allocating, loading or making a graph can wait for all
 * of a process's kernels, so a neighbour that did so before signalling would never return.
 */
final class StreamExecutor extends GpuExecutor {
  private static final int STEPS_BETWEEN_EVENTS = 8;
  private static final long MOST_TILES_PER_WAITING_GROUP = 4;

  private final BufferedLinks buffered;
  private final boolean oneProcess;
  private final boolean hasOtherThreads;
  private final long timeoutNanos;

  /** Waits for the links that have flags, if no kernel does. */
  private final @Nullable StreamWait streamWait;

  /** If nothing on the device may wait, the unpacking is queued only when all cells have come. */
  private final boolean hostWaits;

  /** Serves the links that go by messages, if there are any and no relay. */
  private final @Nullable StreamMessages messages;

  /**
   * Signals and waits in place of kernels. It also makes the copies through host memory, which is
   * not yet ready for them when the host queues a step.
   */
  private final @Nullable Relay relay;

  private final boolean staged;

  private final Launches first;
  private final Launches second;

  /** All of a blocking step, in the mode gpu. */
  private final @Nullable Launches whole;

  private final Event throttleEvent;
  private boolean inTwoHalves;

  StreamExecutor(ExchangeSetup setup, WorkQueue queue, Resources resources) {
    super(setup, queue, resources);
    buffered = new BufferedLinks(List.of(links), setup.fields());
    staged = buffered.isStaged();
    oneProcess = setup.ranks().isOneProcess();
    hasOtherThreads = oneProcess && setup.ranks().communicator().size() > 1;
    timeoutNanos = queue.timeoutNanos();
    Driver driver = queue.driver();
    relay = setup.options().kernelsSignal(driver) ? null : driver.relay().orElseThrow();
    List<DeviceLink> flagged =
        buffered.links().stream().filter(link -> link.flags() != null).toList();
    List<DeviceLink> proxied =
        buffered.links().stream().filter(link -> link.proxy() != null).toList();
    messages =
        relay != null || proxied.isEmpty()
            ? null
            : new StreamMessages(new BufferedLinks(proxied, setup.fields()), driver, resources);

    List<DeviceMove> packing = buffered.packing(setup.plan().local());
    List<DeviceMove> unpacking = buffered.unpacking();
    boolean isGpuMode = setup.options().mode() == DeviceMode.GPU;
    boolean kernelsWait = isGpuMode && (flagged.isEmpty() || mayWaitInKernel(unpacking));
    boolean needsWait = !kernelsWait && !flagged.isEmpty();
    streamWait =
        needsWait && !driver.traits().blocking()
            ? StreamWait.of(flagged, queue).map(resources::keep).orElse(null)
            : null;
    hostWaits = needsWait && streamWait == null;

    List<Flags> flags = flagged.stream().map(DeviceLink::flags).filter(Objects::nonNull).toList();
    first = compile(sequence().pack(packing).signal(flags));
    second = compile(sequence().await(kernelsWait ? flags : List.of()).unpack(unpacking));
    whole =
        isGpuMode && !anyThread(!kernelsWait || messages != null)
            ? compile(sequence().pack(packing).signal(flags).await(flags).unpack(unpacking))
            : null;
    throttleEvent = resources.keep(queue.driver().event());
  }

  @Override
  public void begin(boolean split) {
    queue.requireSound();
    requireSound();
    setup.timer().accept(Phase.PACK);
    step++;
    onWalls.run(step);
    // Making a graph is among the calls that no thread may make between the two barriers.
    inTwoHalves = split || whole == null || (hasOtherThreads && queue.isRecording());
    if (!inTwoHalves && whole != null) {
      threadBarrier();
      whole.run(step);
      tellAll(SignalPage.QUEUED, step);
      threadBarrier();
      return;
    }
    first.run(step);
    if (relay != null) {
      send(relay, step);
    } else if (messages != null) {
      messages.send(step);
    }
    if (oneProcess && links.length > 0) {
      queue.submit();
    }
    tellAll(SignalPage.QUEUED, step);
  }

  @Override
  public boolean advance() {
    setup.timer().accept(Phase.WAIT);
    if (hostWaits || messages != null) {
      queue.submit(); // so that the device has work while the host waits
    }
    boolean moved = messages != null && messages.advance();
    moved |= forward();
    if (!moved) {
      if (relay != null) {
        relay.requireSound(); // or the host would wait for a signal that never comes
      }
      queue.yieldToDevice();
    }
    return moved;
  }

  @Override
  public boolean done() {
    return noneLags() && !throttled();
  }

  @Override
  public void end() {
    queue.requireSound(); // another exchange may have failed the device since begin
    setup.timer().accept(Phase.UNPACK);
    ended = step;
    if (inTwoHalves) {
      if (relay != null) {
        receive(relay, step);
      } else if (messages != null) {
        messages.receive(step);
      }
      if (streamWait != null) {
        streamWait.queue(step);
      }
      second.run(step);
    }
    last.run(step);
    if (isAtEvent()) {
      throttleEvent.set();
    }
  }

  @Override
  public boolean busy() {
    for (DeviceLink link : links) {
      MessageProxy proxy = link.proxy();
      boolean signalling =
          hostWaits && lags(link) && link.signals().read(SignalPage.QUEUED) >= step;
      if (proxy != null ? proxy.idle(step) : signalling) {
        return true;
      }
    }
    return throttled() && !queue.starved();
  }

  @Override
  public List<Integer> awaitedRanks() {
    return peers(link -> lags(link) || !link.arrived(ended));
  }

  @Override
  int launches() {
    return (whole != null ? whole.count() : first.count() + second.count())
        + onWalls.count()
        + last.count();
  }

  @Override
  String wayOf(DeviceLink link) {
    return super.wayOf(link) + (link.proxy() == null ? "" : " forwarded by the host");
  }

  @Override
  String remarks() {
    return (streamWait != null ? "; the stream waits" : hostWaits ? "; the host waits" : "")
        + (queue.driver().recorder().filter(LaunchRecorder::hasRefusedGraph).isPresent()
            ? "; the driver has refused a graph"
            : "");
  }

  @Override
  boolean starves() {
    for (DeviceLink link : links) {
      if (link.proxy() == null && link.signals().read(SignalPage.QUEUED) < ended) {
        return true;
      }
    }
    return false;
  }

  @Override
  boolean lags(DeviceLink link) {
    if (link.proxy() != null) {
      return !link.forwarded(step);
    }
    return hostWaits
        ? !link.arrived(step)
        : oneProcess && link.signals().read(SignalPage.QUEUED) < step;
  }

  @Override
  void cancel() {
    super.cancel();
    if (streamWait != null) {
      streamWait.cancel();
    }
  }

  @Override
  void requireSound() {
    super.requireSound();
    if (relay != null) {
      relay.requireSound();
    }
  }

  /**
   * A launch that holds its thread must have nothing left to wait for. On a shared GPU, a kernel
   * that waits would use up its process's time slice. Even where the neighbour runs beside it, it
   * gets so few groups that they take longer over a large halo than a second launch does.
   */
  private boolean mayWaitInKernel(List<DeviceMove> unpacking) {
    Traits traits = queue.driver().traits();
    if (traits.cpu() || queue.sharers() == 1) {
      return !traits.blocking();
    }
    long tiles = unpacking.stream().mapToLong(DeviceMove::words).sum() / LaunchTable.TILE_WORDS;
    return !traits.blocking()
        && (oneProcess || !traits.timeSliced())
        && tiles * queue.sharers() <= MOST_TILES_PER_WAITING_GROUP * traits.units();
  }

  private void send(Relay relay, long sent) {
    relay.after(
        () -> {
          buffered.deliver(relay, sent);
          tellAll(SignalPage.ARRIVED, sent);
        });
    if (staged) { // so that the copies wait behind no later kernel, and an idle queue has none
      relay.until(() -> true, () -> {});
    }
  }

  private void receive(Relay relay, long awaited) {
    relay.until(new ArrivalWait(awaited), () -> buffered.collect(relay, awaited));
  }

  private boolean throttled() {
    return isAtEvent() && !throttleEvent.reached();
  }

  /** An event would cut a graph short, so a {@link GraphReplay} keeps the distance instead. */
  private boolean isAtEvent() {
    return step % STEPS_BETWEEN_EVENTS == 0 && !queue.isRecording();
  }

  /** Threads meet around a whole step, so all of them take that form or none. Collective. */
  private boolean anyThread(boolean own) {
    return hasOtherThreads ? setup.ranks().communicator().any(own) : own;
  }

  /** One kernel waits before its neighbour's is queued, so no thread may be elsewhere meanwhile. */
  private void threadBarrier() {
    if (hasOtherThreads) {
      setup.ranks().communicator().barrier();
    }
  }

  /** The kernel's wait, as the relay's thread makes it. */
  private final class ArrivalWait implements BooleanSupplier {
    private final long awaited;
    private boolean waiting;
    private long since;

    ArrivalWait(long awaited) {
      this.awaited = awaited;
    }

    @Override
    public boolean getAsBoolean() {
      if (!waiting) {
        waiting = true;
        since = System.nanoTime();
      }
      for (DeviceLink link : links) {
        SignalPage signals = link.signals();
        if (!link.arrived(awaited)
            && signals.read(SignalPage.CANCELLED) == 0
            && signals.read(SignalPage.GAVE_UP) == 0) {
          if (System.nanoTime() - since > timeoutNanos) {
            signals.write(SignalPage.GAVE_UP, awaited);
          }
          return false;
        }
      }
      return true;
    }
  }
}
