package gcl.internal.exchange;

import gcl.internal.exchange.PhaseTimer.Phase;
import gcl.internal.runtime.Group;
import gcl.internal.transport.Awaited;
import gcl.internal.transport.FailureState;
import gcl.internal.transport.Progress;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The life of an exchange's steps: each is begun, advanced and ended, or breaks the exchange. The
 * caller has the rank's turn, from before it binds the fields.
 */
public final class Exchange implements Awaited {
  private final Progress progress;
  private final BoundFields binding;
  private final PhaseTimer timer;
  private final String name;
  private final @Nullable DeviceLeg device;
  private final Group group;
  private final FailureState failure;
  private @Nullable Inspector inspector;
  private @Nullable Schedule schedule;
  private boolean split;
  private boolean holding;
  private long steps;

  /**
   * Sets up an exchange.
   *
   * @param failure hears of a step that fails, which leaves the links in no known state
   * @param name completes "rank 2 waits for rank 3 in ..."
   */
  public Exchange(
      FailureState failure,
      BoundFields binding,
      PhaseTimer timer,
      String name,
      @Nullable DeviceLeg device) {
    this.failure = failure;
    this.binding = binding;
    this.timer = timer;
    this.name = name;
    this.device = device;
    this.group = Group.of(binding.storage(0).gridState().communicator());
    this.progress = group.self().progress();
  }

  /** Has the checking mode look at every step. */
  public void inspectWith(Inspector inspector) {
    this.inspector = inspector;
  }

  /** Returns whether a step has begun and not ended. */
  public boolean isOpen() {
    return schedule != null;
  }

  /** Returns whether the last step was split into begin and end. */
  public boolean wasSplit() {
    return split;
  }

  /** Runs a whole step in the form that the last one had. */
  public void repeat(HostExecutor wiring) {
    if (split) {
      begin(wiring);
      end();
    } else {
      run(wiring);
    }
  }

  /** Runs a whole step. */
  public void run(HostExecutor wiring) {
    split = false;
    complete(wiring.blocking(), true);
  }

  /** Starts a step, and sends what the neighbours need to finish theirs. */
  public void begin(HostExecutor wiring) {
    split = true;
    Schedule step = wiring.split();
    try {
      open(step);

      step.start();
      step.flush();
      if (device != null) {
        device.begin(true);
      }
      binding.hold(); // last, so that no neighbour waits for it
      holding = true;
    } catch (RuntimeException | Error e) {
      breakOff(step, e);
      throw e;
    }
    timer.enter(Phase.OUTSIDE);
  }

  /** Does all that needs no waiting, and returns whether the open step is complete. */
  public boolean test() {
    Schedule step = current();
    try {
      return progress.test(this);
    } catch (RuntimeException | Error e) {
      breakOff(step, e);
      throw e;
    }
  }

  /** Completes the open step. */
  public void end() {
    complete(current(), false);
  }

  @Override
  public boolean poll() {
    boolean heard = inspector == null || inspector.done(); // first, as it explains a stall
    return current().done() && (device == null || device.done()) && heard;
  }

  @Override
  public String describe() {
    List<Integer> ranks = needs();
    String whom = ranks.size() == 1 ? "rank " + ranks.getFirst() : "ranks " + ranks;
    return "%s in %s of %s, step %d"
        .formatted(
            device != null && ranks.isEmpty() ? "its device" : whom,
            split ? "end()" : binding.purpose().call,
            name,
            steps);
  }

  @Override
  public List<Integer> needs() {
    Schedule step = schedule;
    List<Integer> ranks = step == null ? List.of() : step.laggards();
    if (device != null && ranks.isEmpty()) {
      ranks = device.laggards();
    }
    if (inspector != null && ranks.isEmpty()) {
      ranks = inspector.laggards();
    }
    return ranks.stream().map(group::worldRank).toList();
  }

  @Override
  public boolean isObligatory() {
    return true;
  }

  /** Throws unless a step has begun and not ended. */
  public void requireBegun() {
    current();
  }

  private void open(Schedule step) {
    if (inspector != null) {
      inspector.begin(
          split,
          IntStream.range(0, binding.signatures().size()).mapToObj(binding::storage).toList());
    }
    schedule = step;
    steps++;
    timer.begin();

    progress.add(step);
    if (device != null) {
      progress.add(device);
    }
  }

  private void complete(Schedule step, boolean start) {
    try {
      if (start) {
        open(step);
      }
      timer.enter(start ? Phase.PACK : Phase.WAIT);
      if (start) {
        step.start();
        if (device != null) {
          device.begin(false);
        }
      }
      progress.await(this);
      if (device != null) {
        device.end();
      }
    } catch (RuntimeException | Error e) {
      breakOff(step, e);
      throw e;
    }
    shut(step);
    if (inspector != null) {
      inspector.end();
    }
  }

  private void breakOff(Schedule step, Throwable cause) {
    failure.record(cause);
    step.abandon();
    binding.abandon();
    if (device != null) {
      device.abandon();
    }
    shut(step);
  }

  private void shut(Schedule step) {
    progress.remove(step);
    if (device != null) {
      progress.remove(device);
    }
    if (holding) {
      holding = false;
      binding.release();
    }
    schedule = null;
    timer.end();
  }

  private Schedule current() {
    if (schedule == null) {
      throw new IllegalStateException(name + " has not begun; call begin() first");
    }
    return schedule;
  }
}
