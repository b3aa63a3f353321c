package gcl.programs.bench.halo;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DeviceMode;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.programs.StepTimer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** A workload's fields on one rank's device. All is collective. */
final class DeviceTrack implements AutoCloseable {
  private final Workload workload;
  private final Communicator comm;
  private final Device device;
  private final Grid grid;
  private final List<DeviceField> fields;
  private final DeviceField spare;
  private final MemorySegment onHost;
  private int checks;

  DeviceTrack(Workload workload, Communicator comm, Device device) {
    this.workload = workload;
    this.comm = comm;
    this.device = device;
    grid = workload.grid().open(comm);
    fields =
        IntStream.range(0, workload.handlers() * workload.fields())
            .mapToObj(n -> field("f" + n))
            .toList();
    spare = field("spare");
    onHost = Arena.ofAuto().allocate(spare.layout().length() * workload.type().bytes());
  }

  /** Plans the handlers in the device's mode, and returns a step that ends when the device has. */
  Runnable plan() {
    List<HaloExchange> handlers =
        fields.stream()
            .gather(Gatherers.windowFixed(workload.fields()))
            .map(some -> HaloExchange.plan(some.toArray(GridField[]::new)))
            .toList();
    boolean queued = device.mode() == DeviceMode.ASYNC || device.mode() == DeviceMode.GPU;
    return () -> {
      handlers.forEach(HaloExchange::exchange);
      if (queued) {
        device.finish();
      }
    };
  }

  /** Returns whether one step on fresh values leaves the right ghosts on all ranks. */
  boolean isRight(Runnable step) {
    int salt = ++checks;
    for (int n = 0; n < fields.size(); n++) {
      cells(n).fill(salt);
      fields.get(n).upload(onHost);
    }
    step.run();
    long wrong = 0;
    for (int n = 0; n < fields.size(); n++) {
      fields.get(n).download(onHost);
      wrong += cells(n).countWrong(salt);
    }
    return comm.allReduce(wrong, Reduction.SUM) == 0;
  }

  /** Returns a step's microseconds. Before each, untimed, all cells of all fields are rewritten. */
  double time(Runnable step, double seconds) {
    Runnable rewrite =
        () -> {
          fields.forEach(field -> field.copyFrom(spare));
          device.finish();
        };
    return new StepTimer(comm, rewrite).stepMicros(StepTimer.timed(step), seconds);
  }

  @Override
  public void close() {
    grid.close();
  }

  private FieldCells cells(int number) {
    return new FieldCells(workload, spare.layout(), onHost, number);
  }

  private DeviceField field(String name) {
    return grid.field(name).axes(workload.order().toArray(Axis[]::new)).on(device, workload.type());
  }
}
