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
record Standings(String transport, Map<String, Scores> workloads) {
  private static final List<String> NOT_STEPS =
      List.of(Variants.TUNING, Variants.ON_TIME, Variants.LATE);

  String text() {
    var text = new StringBuilder();
    workloads.forEach((name, scores) -> text.append(table(name, scores)));
    if (workloads.size() > 1) {
      text.append("geometric mean of the speed-ups\n");
      for (String contestant : steps(workloads.values().iterator().next())) {
        double log = speedUps(contestant).stream().mapToDouble(Math::log).average().orElseThrow();
        if (!Double.isNaN(log)) {
          text.append(String.format(Locale.ROOT, "  %-20s %20.2f%n", contestant, Math.exp(log)));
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
                Contest.ENTRIES.stream().map(entry -> entry.name() + " " + Variants.TUNED),
                Stream.of(Peers.BASELINE, Peers.DATATYPES, Peers.PETSC))
            : steps(first).stream();
    return new Chart(
            "Halo exchange",
            "times as fast as " + baseline(first),
            List.copyOf(workloads.keySet()),
            shown.filter(first::has).map(c -> new Chart.Series(label(c), speedUps(c))).toList())
        .bars();
  }

  private static String label(String contestant) {
    return switch (contestant) {
      case "threads tuned" -> "GCL4J, threads";
      case "mpi tuned" -> "GCL4J, MPI";
      case "messages tuned" -> "GCL4J, MPI messages only";
      default -> contestant;
    };
  }

  private String table(String name, Scores scores) {
    String baseline = baseline(scores);
    var text =
        new StringBuilder(
            String.format(
                "%-22s %12s   times as fast as %s (least to most)%n", name, "step, us", baseline));
    for (String contestant : scores.contestants()) {
      text.append(
          String.format(
              Locale.ROOT, "  %-20s %12.2f", contestant, scores.micros(contestant).median()));
      if (steps(scores).contains(contestant)) {
        Spread ratio = scores.speedUp(contestant, baseline);
        text.append(
            String.format(
                Locale.ROOT, " %7.2f (%.2f to %.2f)", ratio.median(), ratio.least(), ratio.most()));
      }
      text.append('\n');
    }
    return text.append('\n').toString();
  }

  private Json json(Scores scores) {
    Map<String, Json> contestants = new LinkedHashMap<>();
    for (String contestant : scores.contestants()) {
      var json =
          new Json()
              .put("us", scores.micros(contestant).median())
              .put("rounds_us", scores.rounds(contestant));
      if (steps(scores).contains(contestant)) {
        json.put("speed_up", scores.speedUp(contestant, baseline(scores)).median());
      }
      contestants.put(contestant, json);
    }
    return new Json()
        .put("step_us", scores.micros(transport + " " + Variants.TUNED).median())
        .put("baseline", baseline(scores))
        .put("contestants", contestants);
  }

  private List<Double> speedUps(String contestant) {
    return workloads.values().stream()
        .map(s -> s.has(contestant) ? s.speedUp(contestant, baseline(s)).median() : Double.NaN)
        .toList();
  }

  private String baseline(Scores scores) {
    return scores.has(Peers.BASELINE) ? Peers.BASELINE : transport + " " + Variants.RULE;
  }

  private static List<String> steps(Scores scores) {
    return scores.contestants().stream()
        .filter(c -> NOT_STEPS.stream().noneMatch(c::endsWith))
        .toList();
  }
}
