package gcl.programs.bench.halo;

import static gcl.programs.bench.halo.DeviceComparison.BASELINE;

import gcl.grid.Device;
import gcl.launch.output.Json;
import gcl.programs.bench.halo.Scores.Spread;
import java.util.Collections;
import java.util.Comparator;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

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
    Map<Workload, Scores> results) {

  String text() {
    var text = new Formatter(Locale.ROOT);
    text.format("%s, transport %s; it copies %.1f GB/s%n", device, transport, copyRate / 1e9);
    text.format("The baseline launches once for each face and field.%n");
    refusals.forEach(refusal -> text.format("Not timed, since %s%n", refusal));
    results.forEach(
        (workload, scores) -> {
          text.format(
              "%n%-12s %12s %25s %12s%n", workload.name(), "us", "least - most", "speed-up");
          for (String name : scores.variants()) {
            Spread micros = scores.micros(name);
            text.format(
                "  %-10s %12.1f %12.1f - %10.1f %12.2f%n",
                name,
                micros.median(),
                micros.least(),
                micros.most(),
                scores.speedUp(name, BASELINE).median());
          }
          text.format(
              "  %-10s %12.1f   for one rank's ghosts, at that rate%n",
              "plain copy", copyMicros(workload));
        });
    return text.toString();
  }

  Json json() {
    var workloads = new Json();
    results.forEach((workload, scores) -> workloads.put(workload.name(), json(workload, scores)));
    return new Json()
        .put("device", device.api())
        .put("device_name", device.name())
        .put("transport", transport)
        .put("copy_bytes_per_second", copyRate)
        .put("refused", refusals)
        .put("workloads", workloads);
  }

  private Json json(Workload workload, Scores scores) {
    List<String> names = scores.variants().stream().filter(n -> !n.equals(BASELINE)).toList();
    var modes = new Json();
    names.forEach(name -> modes.put(name, entry(scores, name)));
    String best =
        Collections.min(names, Comparator.comparingDouble(name -> scores.micros(name).median()));
    return entry(scores, best)
        .put("best_mode", best)
        .put("baseline_us", scores.micros(BASELINE).median())
        .put("copy_us", copyMicros(workload))
        .put("modes", modes);
  }

  private static Json entry(Scores scores, String name) {
    return new Json()
        .put("step_us", scores.micros(name).median())
        .put("speed_up", scores.speedUp(name, BASELINE).median());
  }

  private double copyMicros(Workload workload) {
    return workload.ghostBytes() / copyRate * 1e6;
  }
}
