package gcl.gpu.exchange;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import gcl.error.CommunicationException;
import gcl.internal.os.Resources;
import gcl.internal.plan.Chains;
import gcl.internal.plan.Copy;
import gcl.internal.plan.Fill;
import gcl.internal.plan.Plan;
import gcl.internal.spi.DeviceExecutor;
import gcl.internal.spi.Phase;
import gcl.internal.spi.RankServices;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What the executors of all modes have in common: their links, their steps and their end. */
public abstract sealed class GpuExecutor implements DeviceExecutor
    permits HostDrivenExecutor, StreamExecutor {
  /**
   * An exchange that is to be connected.
   *
   * @param timer hears what a step is at
   * @param name completes "... waits in"
   */
  public record ExchangeSetup(
      RankServices ranks,
      Plan plan,
      DeviceFields fields,
      Options options,
      Consumer<Phase> timer,
      String name) {}

  final ExchangeSetup setup;
  final WorkQueue queue;
  final Resources resources;
  final DeviceLink[] links;

  /** Sets the owned points on the walls, before anything is packed. */
  final Launches onWalls;

  /**
   * The order's stages and boundaries. Each has launches to itself, since it reads what others have
   * written.
   */
  final Launches last;

  /** The boundaries with no step around them. */
  private final Launches boundaries;

  /** The step that was begun last, from 1. */
  long step;

  /** The step that was ended last. */
  long ended;

  private boolean closed;

  GpuExecutor(ExchangeSetup setup, WorkQueue queue, Resources resources) {
    this.setup = setup;
    this.queue = queue;
    this.resources = resources;
    links =
        new Connector(setup, queue, resources)
            .connect(setup.plan.remote())
            .toArray(DeviceLink[]::new);
    var sequence = filling(setup.plan.boundaries().onArrival());
    for (List<Copy> stage : setup.plan.stages()) {
      List<Copy> plain = stage.stream().filter(copy -> !copy.combines()).toList();
      sequence.cut().unpack(DeviceMove.direct(plain, setup.fields, setup.fields));
      for (List<Copy> chain : Chains.of(stage.stream().filter(Copy::combines).toList())) {
        sequence.combine(chain, setup.fields);
      }
    }
    List<List<Fill>> after = setup.plan.boundaries().after();
    last = compile(sequence.fill(after, setup.fields));
    onWalls = compile(filling(setup.plan.boundaries().before()));
    boundaries = compile(filling(setup.plan.boundaries().beforeAlone()).fill(after, setup.fields));
  }

  /** Connects with the plan's peers, all of which make this call with the same mode. */
  public static DeviceExecutor connect(ExchangeSetup setup, WorkQueue queue) {
    queue.finish(); // allocating can wait for the device, and a wait in the driver has no deadline
    var resources = new Resources();
    try {
      GpuExecutor executor =
          setup.options.streamOrdered()
              ? new StreamExecutor(setup, queue, resources)
              : new HostDrivenExecutor(setup, queue, resources);
      queue.add(executor);
      return executor;
    } catch (RuntimeException | Error e) {
      queue.fail(); // the neighbours are left half connected, and may have begun to write
      queue.retain(resources);
      throw e;
    }
  }

  @Override
  public final void applyBoundaries() {
    queue.requireSound();
    boundaries.run(step);
  }

  @Override
  public final void abandon() {
    queue.fail();
  }

  @Override
  public final String describe() {
    String ways =
        Arrays.stream(links)
            .collect(groupingBy(this::wayOf, TreeMap::new, counting()))
            .entrySet()
            .stream()
            .map(way -> "%s to %d".formatted(way.getKey(), way.getValue()))
            .collect(joining(", "));
    return "%s mode on %s, %s; %s%s"
        .formatted(
            setup.options.mode(),
            queue.driver().traits().api(),
            launches() == 1 ? "1 launch a step" : launches() + " launches a step",
            links.length == 0 ? "no neighbours" : ways + " of " + links.length + " neighbours",
            remarks());
  }

  @Override
  public final void close() {
    if (!closed && queue.isSound()) {
      queue.finish();
      closed = true;
      resources.close();
      queue.remove(this);
    }
  }

  /** Returns the launches in a blocking step. */
  abstract int launches();

  /** Returns whether the step still waits for this neighbour. */
  abstract boolean lags(DeviceLink link);

  /** Returns the end of the description. */
  String remarks() {
    return "";
  }

  String wayOf(DeviceLink link) {
    return link.way();
  }

  final boolean isInStep() {
    return step > ended;
  }

  final Launches compile(LaunchSequence sequence) {
    return new Launches(sequence, queue, resources);
  }

  final LaunchSequence sequence() {
    return new LaunchSequence(setup.options.perFace());
  }

  final boolean forward() {
    boolean moved = false;
    for (DeviceLink link : links) {
      moved |= link.forward(step);
    }
    return moved;
  }

  final boolean noneLags() {
    for (DeviceLink link : links) {
      if (lags(link)) {
        return false;
      }
    }
    return true;
  }

  final List<Integer> peers(Predicate<DeviceLink> chosen) {
    return Arrays.stream(links).filter(chosen).map(link -> link.copies().peer()).toList();
  }

  final void tellAll(long word, long value) {
    for (DeviceLink link : links) {
      link.signals().tell(word, value);
    }
  }

  /** Returns whether the device's queue holds a wait whose signal is not in any queue yet. */
  boolean starves() {
    return false;
  }

  /** Returns how many of the steps that have begun the device has yet to signal. */
  final long stepsAhead() {
    return links.length == 0 ? 0 : step - links[0].signals().readMirror(SignalPage.ARRIVED);
  }

  /** Completes "its device waits for ...", if it does. */
  final Optional<String> awaitedByDevice() {
    return peers(link -> !link.arrived(ended)).stream()
        .findFirst()
        .map(peer -> "rank %d in %s, by step %d".formatted(peer, setup.name, ended));
  }

  void cancel() {
    for (DeviceLink link : links) {
      link.signals().write(SignalPage.CANCELLED, 1);
    }
  }

  /** Throws if a step that the device has run has left wrong ghosts. */
  void requireSound() {
    for (DeviceLink link : links) {
      int own = setup.ranks.communicator().rank();
      int peer = link.copies().peer();
      requireInTime(link.signals().read(SignalPage.GAVE_UP), own, peer);
      // A device that has given up goes on, and overwrites cells that this one has yet to unpack.
      requireInTime(link.signals().readMirror(SignalPage.GAVE_UP), peer, own);
    }
  }

  private LaunchSequence filling(List<List<Fill>> stages) {
    return new LaunchSequence(false).fill(stages, setup.fields);
  }

  private void requireInTime(long late, int waiting, int awaited) {
    if (late != 0) {
      throw new CommunicationException(
          ("the device of rank %d timed out waiting for rank %d in %s, step %d; check that all"
                  + " ranks make the same calls in the same order, or if a rank is merely slow,"
                  + " raise GCL_TIMEOUT")
              .formatted(waiting, awaited, setup.name, late));
    }
  }
}
