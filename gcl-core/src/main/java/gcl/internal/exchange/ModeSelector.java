package gcl.internal.exchange;

import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.grid.DeviceMode;
import gcl.internal.field.GridAccess;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.Plan;
import gcl.internal.runtime.DeviceServices;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.spi.Accelerator;
import gcl.internal.spi.DeviceExecutor;
import gcl.internal.spi.DeviceMemory;
import gcl.internal.spi.Phase;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the mode of an exchange's device fields among those that the device allows, by rule or by
 * timing, and keeps them connected in it. Changing the mode is collective.
 */
final class ModeSelector {
  /** A single step would hide what a mode gains by letting the host run ahead. */
  private static final int STEPS_PER_TRIAL = 4;

  // Generous bounds on what a mode needs beside its buffers.
  private static final int BYTES_PER_BYTE_OF_TABLE = 4;
  private static final int SPARE_MEBIBYTES = 8;

  private final ExchangePlan exchange;
  private final NavigableMap<Integer, Supplier<DeviceMemory>> memory;
  private final Consumer<Phase> timer;
  private final Accelerator accelerator;
  private final DeviceServices ranks;
  private final Plan plan;
  private final List<DeviceMode> allowed;
  private final Map<Object, DeviceMode> tuned;

  private DeviceMode mode;
  private DeviceExecutor executor;
  private boolean timed;

  /** Is there if the exchange tunes itself. */
  private @Nullable OnlineTuner online;

  private long steps;
  private long windowStart;

  /** Connects the device's share of the plan. Collective. */
  ModeSelector(
      ExchangePlan exchange,
      NavigableMap<Integer, Supplier<DeviceMemory>> memory,
      Consumer<Phase> timer) {
    this.exchange = exchange;
    this.memory = memory;
    this.timer = timer;
    accelerator = memory.firstEntry().getValue().get().device();
    ranks = new DeviceServices(exchange.communicator());
    plan = exchange.share(true);
    allowed = accelerator.allowedModes(ranks);
    tuned = exchange.fields().getFirst().gridState().tunedModes();
    boolean tunesItself = GridAccess.TUNES_ONLINE.isBound();
    timed = tunesItself && tuned.containsKey(key(true));
    mode = timed ? Objects.requireNonNull(tuned.get(key(true))) : allowed.getFirst();
    executor = connect(plan, mode);
    GroupCommunicator comm = exchange.communicator();
    if (tunesItself
        && !comm.any(timed || allowed.size() == 1)
        && comm.any(!plan.remote().isEmpty())) {
      online = new OnlineTuner(allowed);
    }
  }

  DeviceExecutor executor() {
    return executor;
  }

  /** Settles on the mode that {@code step} runs fastest, unless the grid knows it already. */
  void tune(Consumer<DeviceExecutor> step, boolean split) {
    if (exchange.communicator().any(allowed.size() == 1)) {
      return;
    }
    DeviceMode best = tuned.get(key(split));
    if (best == null) {
      if (!hasRoomForTrials()) {
        return;
      }
      best =
          new Tuner<>(exchange.communicator(), new DeviceTrials(step))
              .fastest(allowed.getFirst(), allowed.subList(1, allowed.size()));
      tuned.put(key(split), best);
    }
    change(best);
    timed = true;
  }

  /**
   * Counts a step that is about to begin, and returns whether the {@link #executor} may have
   * changed. Only in an exchange that tunes itself does it ever wait, or is it collective.
   */
  boolean adapt() {
    if (online == null || !online.isDue(steps++)) {
      return false;
    }
    accelerator.finish();
    GroupCommunicator comm = exchange.communicator();
    if (steps > OnlineTuner.FIRST_STEP + 1) {
      change(online.next((double) comm.allReduce(System.nanoTime() - windowStart, Reduction.MAX)));
    } else if (!hasRoomForTrials()) {
      online = null;
      return false;
    }
    if (online.isDone()) {
      timed = true;
      tuned.put(key(true), mode);
    }
    windowStart = System.nanoTime();
    return true;
  }

  String describe() {
    return executor.describe() + (timed ? " (the mode was the fastest in tuning)" : "");
  }

  /** A blocking step may take a way that a split one cannot. A stencil's steps are split. */
  private List<Object> key(boolean split) {
    return List.of(exchange.kind(), exchange.pattern(), allowed, split);
  }

  /**
   * Returns whether all devices have the memory for the buffers of every mode at once. Running out
   * of it while connecting would end a job that needs no tuning. Collective.
   */
  private boolean hasRoomForTrials() {
    long buffers =
        plan.remote().stream()
            .mapToLong(
                peer ->
                    2 * exchange.bytesInto(peer.incoming()) + exchange.bytesFrom(peer.outgoing()))
            .sum();
    long tables = (buffers + exchange.bytesFrom(plan.local())) / BYTES_PER_BYTE_OF_TABLE;
    int mebibytes =
        Math.toIntExact(allowed.size() * (((buffers + tables) >> 20) + SPARE_MEBIBYTES));
    var layout =
        new Layout(
            Box.of(1 << 20, mebibytes, 1),
            Halo.NONE,
            Halo.NONE,
            List.of(Axis.X, Axis.Y),
            Points.CENTRES,
            1);
    DeviceMemory room;
    try {
      room = accelerator.allocate("tuning", ScalarType.BYTE, layout);
    } catch (IllegalArgumentException _) {
      room = null;
    }
    // Ranks that share a device hold their room at the same time.
    boolean anyLacks = exchange.communicator().any(room == null);
    if (room != null) {
      room.close();
    }
    return !anyLacks;
  }

  private void change(DeviceMode next) {
    if (next != mode) {
      DeviceExecutor old = executor;
      executor = connect(plan, next);
      mode = next;
      old.close();
    }
  }

  private DeviceExecutor connect(Plan share, DeviceMode chosen) {
    return accelerator.connect(ranks, share, chosen, memory, timer, exchange.name());
  }

  /** Their steps change no owned cell, which combining and boundaries would. */
  private final class DeviceTrials implements Tuner.Trials<DeviceMode, DeviceExecutor> {
    private final Consumer<DeviceExecutor> step;

    DeviceTrials(Consumer<DeviceExecutor> step) {
      this.step = step;
    }

    @Override
    public DeviceExecutor connect(DeviceMode choice) {
      return ModeSelector.this.connect(plan.withoutCombining(BoundaryPlan.NONE), choice);
    }

    @Override
    public void run(DeviceExecutor trial) {
      for (int n = 0; n < STEPS_PER_TRIAL; n++) {
        step.accept(trial);
      }
      accelerator.finish();
    }

    @Override
    public void close(DeviceExecutor trial) {
      trial.close();
    }
  }
}
