package gcl.programs.bench.halo;

import gcl.launch.output.Json;
import gcl.programs.bench.Chart;
import gcl.programs.bench.halo.Scores.Spread;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The results, as a table, as JSON and as a chart.
 *
 * @param transport the one whose tuned time stands for the library
 */
record HaloReport(String transport, Map<String, Scores> workloads) {
  private static final List<String> NOT_STEPS =
      List.of(Variants.TUNING, Variants.ON_TIME, Variants.LATE);

  String text() {
    var text = new StringBuilder();
    workloads.forEach((name, scores) -> text.append(table(name, scores)));
    if (workloads.size() > 1) {
      text.append("geometric mean of the speed-ups\n");
      for (String variant : steps(workloads.values().iterator().next())) {
        double log = speedUps(variant).stream().mapToDouble(Math::log).average().orElseThrow();
        if (!Double.isNaN(log)) {
          text.append(String.format(Locale.ROOT, "  %-20s %20.2f%n", variant, Math.exp(log)));
        }
      }
    }
    return text.toString();
  }

  Json json() {
    Map<String, Json> all = new LinkedHashMap<>();
    workloads.forEach((name, scores) -> all.put(name, json(scores)));
    return new Json().put("transport", transport).put("workloads", all);
  }

  String chart() {
    Scores first = workloads.values().iterator().next();
    Stream<String> shown =
        first.has(Peers.BASELINE)
            ? Stream.concat(
                PeerComparison.ENTRIES.stream().map(entry -> entry.name() + " " + Variants.TUNED),
                Stream.of(Peers.BASELINE, Peers.DATATYPES, Peers.PETSC))
            : steps(first).stream();
    return new Chart(
            "Halo exchange",
            "times as fast as " + baseline(first),
            List.copyOf(workloads.keySet()),
            shown.filter(first::has).map(c -> new Chart.Series(label(c), speedUps(c))).toList())
        .bars();
  }

  private static String label(String variant) {
    return switch (variant) {
      case "threads tuned" -> "GCL4J, threads";
      case "mpi tuned" -> "GCL4J, MPI";
      case "messages tuned" -> "GCL4J, MPI messages only";
      default -> variant;
    };
  }

  private String table(String name, Scores scores) {
    String baseline = baseline(scores);
    var text =
        new StringBuilder(
            String.format(
                "%-22s %12s   times as fast as %s (least to most)%n", name, "step, us", baseline));
    for (String variant : scores.variants()) {
      text.append(
          String.format(Locale.ROOT, "  %-20s %12.2f", variant, scores.micros(variant).median()));
      if (steps(scores).contains(variant)) {
        Spread ratio = scores.speedUp(variant, baseline);
        text.append(
            String.format(
                Locale.ROOT, " %7.2f (%.2f to %.2f)", ratio.median(), ratio.least(), ratio.most()));
      }
      text.append('\n');
    }
    return text.append('\n').toString();
  }

  private Json json(Scores scores) {
    Map<String, Json> variants = new LinkedHashMap<>();
    for (String variant : scores.variants()) {
      var json =
          new Json()
              .put("us", scores.micros(variant).median())
              .put("rounds_us", scores.rounds(variant));
      if (steps(scores).contains(variant)) {
        json.put("speed_up", scores.speedUp(variant, baseline(scores)).median());
      }
      variants.put(variant, json);
    }
    return new Json()
        .put("step_us", scores.micros(transport + " " + Variants.TUNED).median())
        .put("baseline", baseline(scores))
        .put("contestants", variants);
  }

  private List<Double> speedUps(String variant) {
    return workloads.values().stream()
        .map(s -> s.has(variant) ? s.speedUp(variant, baseline(s)).median() : Double.NaN)
        .toList();
  }

  private String baseline(Scores scores) {
    return scores.has(Peers.BASELINE) ? Peers.BASELINE : transport + " " + Variants.RULE;
  }

  private static List<String> steps(Scores scores) {
    return scores.variants().stream()
        .filter(c -> NOT_STEPS.stream().noneMatch(c::endsWith))
        .toList();
  }
}
