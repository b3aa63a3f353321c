package gcl.internal.exchange;

import gcl.comm.Communicator;
import gcl.internal.device.DeviceMemory;
import gcl.internal.device.Executor;
import gcl.internal.exchange.PhaseTimer.Phase;
import gcl.internal.field.FieldStorage;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.Copy;
import gcl.internal.plan.Plan;
import gcl.internal.transport.Activity;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The part of an exchange that moves its device fields, beside the host fields' schedule. */
public final class DeviceLeg implements Activity {
  private final Executor route;
  private final int[] places;
  private final BoundFields binding;
  private final PhaseTimer timer;
  private boolean begun;

  private DeviceLeg(Executor route, int[] places, BoundFields binding, PhaseTimer timer) {
    this.route = route;
    this.places = places;
    this.binding = binding;
    this.timer = timer;
  }

  /** Connects the device fields' share of a plan, or returns null if there are none. Collective. */
  public static @Nullable DeviceLeg connect(
      Communicator comm,
      Plan plan,
      List<List<Copy>> stages,
      BoundaryPlan walls,
      BoundFields binding,
      PhaseTimer timer,
      String name) {
    NavigableMap<Integer, DeviceMemory> fields = new TreeMap<>();
    for (int place = 0; place < binding.signatures().size(); place++) {
      if (binding.signatures().get(place).onDevice()) {
        fields.put(place, binding.storage(place).deviceMemory());
      }
    }
    if (fields.isEmpty()) {
      return null;
    }
    DeviceMemory first = fields.firstEntry().getValue();
    fields.keySet().forEach(place -> requireDevice(binding.storage(place), first));
    Executor route =
        first
            .device()
            .connect(
                comm,
                plan.only(fields::containsKey),
                binding.deviceShare(stages),
                walls.only(fields::containsKey),
                fields,
                name);
    int[] places = fields.keySet().stream().mapToInt(place -> place).toArray();
    return new DeviceLeg(route, places, binding, timer);
  }

  /** Throws unless a field is on the same device as {@code other}. */
  static void requireDevice(FieldStorage field, DeviceMemory other) {
    if (!field.deviceMemory().device().equals(other.device())) {
      throw new IllegalArgumentException(
          field + " is on another Device than the exchange; plan one exchange for each");
    }
  }

  /** Returns whether all of the fields are on the device. */
  public boolean hasAll() {
    return places.length == binding.signatures().size();
  }

  /** Returns who drives this part, and how it reaches each neighbour. */
  public String describe() {
    return route.describe();
  }

  @Override
  public boolean advance() {
    if (timer.phase() != Phase.OUTSIDE) {
      timer.enter(
          switch (route.stage()) {
            case PACK -> Phase.PACK;
            case WAIT -> Phase.WAIT;
            case UNPACK -> Phase.UNPACK;
          });
    }
    return begun && route.advance();
  }

  @Override
  public boolean busy() {
    return route.busy();
  }

  /** Waits for the device, and frees the buffers. */
  public void close() {
    route.close();
  }

  /** Queues the boundaries of the fields now bound, with no step. */
  public void applyBoundaries() {
    bind();
    route.applyBoundaries();
  }

  void begin(boolean split) {
    timer.enter(Phase.PACK);
    bind();
    begun = true;
    route.begin(split);
  }

  boolean done() {
    return route.done();
  }

  void end() {
    begun = false;
    timer.enter(Phase.UNPACK);
    route.end();
  }

  List<Integer> laggards() {
    return route.laggards();
  }

  void abandon() {
    route.abandon();
  }

  private void bind() {
    for (int place : places) {
      route.bind(place, binding.storage(place).deviceMemory());
    }
  }
}
