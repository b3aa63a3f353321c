package gcl.programs.bench.halo;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.gpu.trial.Handicaps;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DeviceMode;
import gcl.grid.Grid;
import gcl.launch.command.ExitStatus;
import gcl.launch.output.Json;
import gcl.launch.output.ProgressLine;
import gcl.memory.ScalarType;
import gcl.programs.DeviceChoice;
import gcl.programs.Statistics;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import java.util.Collections;
import java.util.Comparator;
import java.util.Formatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * {@code gcl bench halo --device}: each mode beside a baseline, which is the mode sync through
 * buffers with one launch for each face and field.
 */
record DeviceComparison(DeviceChoice choice, BenchOptions options) {
  private static final String BASELINE = "baseline";

  /** Larger than any GPU's cache. */
  private static final int COPY_BYTES = 128 << 20;

  private static final int COPIES = 4;

  ExitStatus run(Communicator comm) {
    try (Device device = Device.open(comm, choice.kind())) {
      List<String> refusals = choice.refusals(device);
      List<DeviceMode> modes = choice.modesOn(device);
      var results = new ResultTable();
      for (Workload workload : options.workloads) {
        try (var fields = new WorkloadFields.OnDevice(workload, comm, device)) {
          Map<String, LongSupplier> steps = plan(fields, device, modes);
          if (!fields.areRightAfter(steps)) {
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

  private static Map<String, LongSupplier> plan(
      WorkloadFields.OnDevice fields, Device device, List<DeviceMode> modes) {
    Map<String, LongSupplier> steps = new LinkedHashMap<>();
    device.use(DeviceMode.SYNC);
    steps.put(BASELINE, ScopedValue.where(Handicaps.LAUNCH_PER_FACE, true).call(fields::planStep));
    for (DeviceMode mode : modes) {
      device.use(mode);
      steps.put(mode.toString(), fields.planStep());
    }
    return steps;
  }

  /** The variants take turns, after two rounds that warm the JIT up. */
  private void compare(
      String name,
      WorkloadFields fields,
      Map<String, LongSupplier> steps,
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

  /**
   * The results on a device, as text and as JSON.
   *
   * @param copyRate the bytes that the device copies in a second
   * @param refusals why each mode that did not run did not
   */
  private record DeviceReport(
      Device device,
      String transport,
      double copyRate,
      List<String> refusals,
      List<Workload> workloads,
      ResultTable results) {

    String text() {
      var text = new Formatter(Locale.ROOT);
      text.format("%s, transport %s; it copies %.1f GB/s%n", device, transport, copyRate / 1e9);
      text.format("The baseline launches once for each face and field.%n");
      refusals.forEach(refusal -> text.format("Not timed, since %s%n", refusal));
      for (Workload workload : workloads) {
        Row row = results.row(workload.name());
        text.format("%n%-12s %12s %25s %12s%n", workload.name(), "us", "least - most", "speed-up");
        for (String name : row.columns()) {
          Statistics micros = row.statistics(name);
          text.format(
              "  %-10s %12.1f %12.1f - %10.1f %12.2f%n",
              name,
              micros.median(),
              micros.min(),
              micros.max(),
              row.ratio(BASELINE, name).median());
        }
        text.format(
            "  %-10s %12.1f   for one rank's ghosts, at that rate%n",
            "plain copy", copyMicros(workload));
      }
      return text.toString();
    }

    Json json() {
      var byName = new Json();
      workloads.forEach(workload -> byName.put(workload.name(), json(workload)));
      return new Json()
          .put("device", device.api())
          .put("device_name", device.name())
          .put("transport", transport)
          .put("copy_bytes_per_second", copyRate)
          .put("refused", refusals)
          .put("workloads", byName);
    }

    private Json json(Workload workload) {
      Row row = results.row(workload.name());
      List<String> names = row.columns().stream().filter(n -> !n.equals(BASELINE)).toList();
      var modes = new Json();
      names.forEach(name -> modes.put(name, entry(row, name)));
      String best = Collections.min(names, Comparator.comparingDouble(row::median));
      return entry(row, best)
          .put("best_mode", best)
          .put("baseline_us", row.median(BASELINE))
          .put("copy_us", copyMicros(workload))
          .put("modes", modes);
    }

    private static Json entry(Row row, String name) {
      return new Json()
          .put("step_us", row.median(name))
          .put("speed_up", row.ratio(BASELINE, name).median());
    }

    private double copyMicros(Workload workload) {
      return workload.ghostBytes() / copyRate * 1e6;
    }
  }
}
