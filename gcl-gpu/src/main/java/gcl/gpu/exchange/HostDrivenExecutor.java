package gcl.gpu.exchange;

import gcl.gpu.driver.Event;
import gcl.internal.os.Resources;
import gcl.internal.plan.Copy;
import gcl.internal.spi.Phase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The modes mpi and sync. The host has the device pack, waits for that, signals, waits for the
 * neighbours, has the device unpack, and waits for that too. No kernel ever waits.
 */
final class HostDrivenExecutor extends GpuExecutor {
  /**
   * The launches of a step.
   *
   * @param twins the neighbours whose fields the second half reads, in place of buffers
   */
  private record Form(
      BufferedLinks buffered, List<DeviceLink> twins, Launches first, Launches second) {}

  private final Form buffered;

  /** A neighbour must stay until its fields are read, so only a blocking step can read them. */
  private final Form blocking;

  /**
   * Whether the last launches overwrite points that neighbours read, as a reverse exchange does to
   * a seam's duplicates. They must then wait for those that read the fields themselves.
   */
  private final boolean overwritesSources;

  private final Event packed;
  private final Event unpacked;
  private Form form;
  private Phase phase = Phase.WAIT;
  private boolean hasUnpacked = true;
  private boolean hasQueuedLast = true;
  private boolean filled = true;

  HostDrivenExecutor(ExchangeSetup setup, WorkQueue queue, Resources resources) {
    super(setup, queue, resources);
    buffered = form(List.of());
    List<DeviceLink> twins = Arrays.stream(links).filter(link -> link.twin().isPresent()).toList();
    blocking = twins.isEmpty() || setup.options().perFace() ? buffered : form(twins);
    form = buffered;
    overwritesSources =
        !setup.plan().boundaries().after().isEmpty()
            && setup.plan().stages().stream().flatMap(List::stream).anyMatch(Copy::combines);
    packed = resources.keep(queue.driver().event());
    unpacked = resources.keep(queue.driver().event());
  }

  @Override
  public void begin(boolean split) {
    queue.requireSound();
    step++;
    form = split ? buffered : blocking;
    phase = Phase.PACK;
    setup.timer().accept(phase);
    hasUnpacked = false;
    hasQueuedLast = false;
    filled = false;
    onWalls.run(step);
    form.first.run(step);
    form.buffered.deliver(queue.driver(), step);
    packed.set();
    if (split) { // the neighbours must be able to end with no further call of this rank's
      queue.await(packed);
      advance();
    }
  }

  @Override
  public boolean advance() {
    setup.timer().accept(phase);
    queue.submit(); // so that the device has work while the host waits
    boolean moved = false;
    if (phase == Phase.PACK && packed.reached()) {
      tellAll(SignalPage.ARRIVED, step);
      phase = Phase.WAIT;
      moved = true;
    }
    moved |= forward();
    if (phase == Phase.WAIT && !hasUnpacked && allArrived()) {
      form.buffered.collect(queue.driver(), step);
      form.second.run(step);
      hasUnpacked = true;
      if (form.twins.isEmpty() || !overwritesSources) {
        queueLast();
      }
      unpacked.set();
      phase = Phase.UNPACK;
      moved = true;
    }
    if (phase == Phase.WAIT && hasUnpacked && !hasQueuedLast && noneLags()) {
      queueLast();
      unpacked.set();
      phase = Phase.UNPACK;
      moved = true;
    }
    if (phase == Phase.UNPACK && unpacked.reached()) {
      tellAll(SignalPage.FINISHED, step);
      phase = Phase.WAIT;
      filled = hasQueuedLast;
      moved = true;
    }
    if (!moved) {
      queue.yieldToDevice();
    }
    return moved;
  }

  @Override
  public boolean done() {
    return noneLags() && filled;
  }

  @Override
  public void end() {
    ended = step;
  }

  @Override
  public boolean busy() {
    return phase != Phase.WAIT && !queue.starved();
  }

  @Override
  public List<Integer> awaitedRanks() {
    return phase == Phase.WAIT ? peers(this::lags) : List.of();
  }

  @Override
  int launches() {
    return blocking.first.count() + blocking.second.count() + onWalls.count() + last.count();
  }

  @Override
  String wayOf(DeviceLink link) {
    return blocking.twins.contains(link) ? "field to field (buffers if split)" : super.wayOf(link);
  }

  @Override
  boolean lags(DeviceLink link) {
    boolean reading = !form.twins.isEmpty() && link.twin().isPresent();
    return !link.arrived(step)
        || !link.forwarded(step)
        || (reading && link.signals().read(SignalPage.FINISHED) < step);
  }

  private void queueLast() {
    last.run(step);
    hasQueuedLast = true;
  }

  private boolean allArrived() {
    for (DeviceLink link : links) {
      if (!link.arrived(step)) {
        return false;
      }
    }
    return true;
  }

  private Form form(List<DeviceLink> twins) {
    DeviceFields fields = setup.fields();
    var buffered =
        new BufferedLinks(
            Arrays.stream(links).filter(link -> !twins.contains(link)).toList(), fields);
    List<DeviceMove> second = new ArrayList<>(buffered.unpacking());
    for (DeviceLink link : twins) {
      second.addAll(DeviceMove.direct(link.copies().incoming(), link.twin().orElseThrow(), fields));
    }
    // With nothing to pack, the copies within the rank join the second launch and save the first.
    boolean packs = !buffered.links().isEmpty();
    if (!packs) {
      second.addAll(DeviceMove.direct(setup.plan().local(), fields, fields));
    }
    return new Form(
        buffered,
        twins,
        compile(sequence().pack(buffered.packing(packs ? setup.plan().local() : List.of()))),
        compile(sequence().unpack(second)));
  }
}
