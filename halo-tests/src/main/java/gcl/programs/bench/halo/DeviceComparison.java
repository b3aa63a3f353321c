package gcl.programs.bench.halo;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DeviceMode;
import gcl.grid.Grid;
import gcl.internal.device.Accelerator;
import gcl.launch.command.ExitStatus;
import gcl.launch.output.ProgressLine;
import gcl.memory.ScalarType;
import gcl.programs.DeviceChoice;
import gcl.programs.bench.ResultTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code gcl bench halo --device}: each mode beside a baseline, which is the mode sync through
 * buffers with one launch for each face and field.
 */
record DeviceComparison(DeviceChoice choice, BenchOptions options) {
  static final String BASELINE = "baseline";

  /** Larger than any GPU's cache. */
  private static final int COPY_BYTES = 128 << 20;

  private static final int COPIES = 4;

  ExitStatus run(Communicator comm) {
    try (Device device = Device.open(comm, choice.kind())) {
      List<String> refusals = choice.refusals(device);
      List<DeviceMode> modes = choice.modesOn(device);
      var results = new ResultTable();
      for (Workload workload : options.workloads) {
        try (var fields = new DeviceTrack(workload, comm, device)) {
          Map<String, Runnable> steps = plan(fields, device, modes);
          List<String> wrong =
              steps.entrySet().stream()
                  .filter(entry -> !fields.isRight(entry.getValue()))
                  .map(Map.Entry::getKey)
                  .toList();
          if (!wrong.isEmpty()) {
            if (comm.rank() == 0) {
              System.err.println("gcl: " + workload.name() + " has wrong ghosts after " + wrong);
            }
            return ExitStatus.WRONG_RESULT;
          }
          compare(workload.name(), fields, steps, comm, results);
        }
      }
      double rate = comm.broadcast(0, comm.rank() == 0 ? copyRate(comm, device) : 0, Codec.DOUBLE);
      if (comm.rank() == 0) {
        var report =
            new DeviceReport(device, comm.transport(), rate, refusals, options.workloads, results);
        options.files.publish(report.text(), report.json());
      }
      return ExitStatus.SUCCESS;
    }
  }

  private static Map<String, Runnable> plan(
      DeviceTrack fields, Device device, List<DeviceMode> modes) {
    Map<String, Runnable> steps = new LinkedHashMap<>();
    device.use(DeviceMode.SYNC);
    device.handle(Accelerator.class).launchPerFace(true);
    steps.put(BASELINE, fields.plan());
    device.handle(Accelerator.class).launchPerFace(false);
    for (DeviceMode mode : modes) {
      device.use(mode);
      steps.put(mode.toString(), fields.plan());
    }
    return steps;
  }

  /** The variants take turns, after two rounds that warm the JIT up. */
  private void compare(
      String name,
      DeviceTrack fields,
      Map<String, Runnable> steps,
      Communicator comm,
      ResultTable results) {
    try (var progress = ProgressLine.of(comm.rank())) {
      for (int round = -2; round < options.rounds; round++) {
        progress.show(name, round + 2, options.rounds + 2);
        Map<String, Double> times = new LinkedHashMap<>();
        steps.forEach((variant, step) -> times.put(variant, fields.time(step, options.seconds)));
        if (round >= 0) {
          results.row(name).add(times);
        }
      }
    }
  }

  /** Returns the bytes that the device copies in a second, at best, with nothing else to do. */
  private double copyRate(Communicator comm, Device device) {
    try (Grid grid = Grid.of(COPY_BYTES / Long.BYTES).halo(0).open(comm.self())) {
      DeviceField from = grid.field("from").on(device, ScalarType.LONG);
      DeviceField to = grid.field("to").on(device, ScalarType.LONG);
      double shortest = Double.MAX_VALUE;
      for (int round = 0; round < options.rounds; round++) {
        device.finish();
        double start = comm.time();
        for (int n = 0; n < COPIES; n++) {
          to.copyFrom(from);
        }
        device.finish();
        shortest = Math.min(shortest, comm.time() - start);
      }
      return (double) COPY_BYTES * COPIES / shortest;
    }
  }
}
