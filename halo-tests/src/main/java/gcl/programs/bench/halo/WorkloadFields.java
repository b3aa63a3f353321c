package gcl.programs.bench.halo;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DeviceMode;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.memory.ScalarType;
import gcl.programs.StepTimer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** A workload's fields on one rank, on which exchanges are timed and checked. All is collective. */
abstract sealed class WorkloadFields implements AutoCloseable {
  final Workload workload;
  private final Communicator comm;
  private final Grid grid;
  private int checks;

  private WorkloadFields(Workload workload, Communicator comm) {
    this.workload = workload;
    this.comm = comm;
    grid = workload.grid().open(comm);
  }

  /** Plans one exchange for each handler. */
  final List<HaloExchange> plan() {
    return all().stream()
        .gather(Gatherers.windowFixed(workload.fields()))
        .map(some -> HaloExchange.plan(some.toArray(GridField[]::new)))
        .toList();
  }

  /** Returns whether each of the steps leaves the right ghosts, and names those that do not. */
  final boolean areRightAfter(Map<String, LongSupplier> steps) {
    List<String> wrong =
        steps.entrySet().stream()
            .filter(variant -> countWrong(variant.getValue()) > 0)
            .map(Map.Entry::getKey)
            .toList();
    if (!wrong.isEmpty() && comm.rank() == 0) {
      System.err.println("gcl: " + workload.name() + " has wrong ghosts after " + wrong);
    }
    return wrong.isEmpty();
  }

  /** Returns the wrong cells on all ranks after one step on fresh values. */
  final long countWrong(LongSupplier step) {
    int salt = ++checks;
    int count = all().size();
    IntStream.range(0, count).forEach(field -> fill(field, salt));
    var _ = step.getAsLong();
    long wrong = IntStream.range(0, count).mapToLong(field -> read(field).countWrong(salt)).sum();
    return comm.allReduce(wrong, Reduction.SUM);
  }

  /** Returns the {@link StepTimer#stepMicros} of a step, with a {@link #rewrite} before each. */
  final double time(LongSupplier step, double seconds) {
    return new StepTimer(comm, this::rewrite).stepMicros(step, seconds);
  }

  @Override
  public final void close() {
    grid.close();
  }

  abstract List<? extends GridField> all();

  abstract void fill(int field, int salt);

  abstract FieldCells read(int field);

  /** Changes at least the cells that are sent, as a solver's step would. */
  abstract void rewrite();

  final FieldSpec spec(String name) {
    return grid.field(name).axes(workload.order().toArray(Axis[]::new));
  }

  /** Fields in the grid's memory, or in Java arrays. */
  static final class OnHost extends WorkloadFields {
    private final List<GridField> fields = new ArrayList<>();
    private final List<FieldCells> cells = new ArrayList<>();

    OnHost(Workload workload, Communicator comm) {
      super(workload, comm);
      for (int n = 0; n < workload.handlers() * workload.fields(); n++) {
        GridField field = allocate(spec("f" + n));
        fields.add(field);
        cells.add(new FieldCells(workload, field.layout(), field.segment(), n));
      }
    }

    @Override
    List<GridField> all() {
      return fields;
    }

    @Override
    void fill(int field, int salt) {
      cells.get(field).fill(salt);
    }

    @Override
    FieldCells read(int field) {
      return cells.get(field);
    }

    @Override
    void rewrite() {
      cells.forEach(FieldCells::rewriteRim);
    }

    private GridField allocate(FieldSpec spec) {
      boolean floats = workload.type() == ScalarType.FLOAT;
      if (workload.arrays()) {
        int length = Math.toIntExact(spec.layout().length());
        spec = floats ? spec.in(new float[length]) : spec.in(new double[length]);
      }
      return floats ? spec.floats() : spec.doubles();
    }
  }

  /** Fields on a device, which are filled and read through one buffer on the host. */
  static final class OnDevice extends WorkloadFields {
    private final Device device;
    private final List<DeviceField> fields;
    private final DeviceField spare;
    private final MemorySegment buffer;

    OnDevice(Workload workload, Communicator comm, Device device) {
      super(workload, comm);
      this.device = device;
      fields =
          IntStream.range(0, workload.handlers() * workload.fields())
              .mapToObj(n -> spec("f" + n).on(device, workload.type()))
              .toList();
      spare = spec("spare").on(device, workload.type());
      buffer = Arena.ofAuto().allocate(spare.layout().length() * workload.type().bytes());
    }

    /**
     * Plans the handlers in the device's mode, and returns a step that ends when the device has.
     */
    LongSupplier planStep() {
      List<HaloExchange> handlers = plan();
      boolean queued = device.mode() == DeviceMode.ASYNC || device.mode() == DeviceMode.GPU;
      return StepTimer.timed(
          () -> {
            handlers.forEach(HaloExchange::exchange);
            if (queued) {
              device.finish();
            }
          });
    }

    @Override
    List<DeviceField> all() {
      return fields;
    }

    @Override
    void fill(int field, int salt) {
      new FieldCells(workload, spare.layout(), buffer, field).fill(salt);
      fields.get(field).upload(buffer);
    }

    @Override
    FieldCells read(int field) {
      fields.get(field).download(buffer);
      return new FieldCells(workload, spare.layout(), buffer, field);
    }

    @Override
    void rewrite() {
      fields.forEach(field -> field.copyFrom(spare));
      device.finish();
    }
  }
}
