package gcl.programs.bench.halo;

import static gcl.programs.bench.halo.DeviceComparison.BASELINE;

import gcl.grid.Device;
import gcl.launch.output.Json;
import gcl.programs.Statistics;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import java.util.Collections;
import java.util.Comparator;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;

/**
 * The results on a device, as text and as JSON.
 *
 * @param copyRate the bytes that the device copies in a second
 * @param refusals why each mode that did not run did not
 */
record DeviceReport(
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
            name, micros.median(), micros.min(), micros.max(), row.ratio(BASELINE, name).median());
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
