package gcl.programs.bench.halo;

import gcl.launch.output.Json;
import gcl.programs.Statistics;
import gcl.programs.bench.Chart;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import java.util.Formatter;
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
record HaloReport(String transport, ResultTable results) {
  private static final List<String> NOT_STEPS =
      List.of(Variants.TUNING, Variants.ON_TIME, Variants.LATE);

  String text() {
    var text = new Formatter(Locale.ROOT);
    results.rows().forEach((name, row) -> print(text, name, row));
    if (results.rows().size() > 1) {
      text.format("geometric mean of the speed-ups%n");
      for (String variant : steps(first())) {
        double log = speedUps(variant).stream().mapToDouble(Math::log).average().orElseThrow();
        if (!Double.isNaN(log)) {
          text.format("  %-20s %20.2f%n", variant, Math.exp(log));
        }
      }
    }
    return text.toString();
  }

  Json json() {
    return new Json().put("transport", transport).put("workloads", results.json(this::json));
  }

  String chart() {
    Row first = first();
    Stream<String> shown =
        first.has(PeerPrograms.BASELINE)
            ? Stream.concat(
                PeerComparison.TRANSPORTS.stream()
                    .map(choice -> choice.name() + " " + Variants.TUNED),
                Stream.of(PeerPrograms.BASELINE, PeerPrograms.DATATYPES, PeerPrograms.PETSC))
            : steps(first).stream();
    return new Chart(
            "Halo exchange",
            "times as fast as " + baseline(first),
            List.copyOf(results.rows().keySet()),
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

  private void print(Formatter text, String name, Row row) {
    String baseline = baseline(row);
    text.format("%-22s %12s   times as fast as %s (least to most)%n", name, "step, us", baseline);
    for (String variant : row.columns()) {
      text.format("  %-20s %12.2f", variant, row.median(variant));
      if (steps(row).contains(variant)) {
        Statistics ratio = row.ratio(baseline, variant);
        text.format(" %7.2f (%.2f to %.2f)", ratio.median(), ratio.min(), ratio.max());
      }
      text.format("%n");
    }
    text.format("%n");
  }

  private Json json(Row row) {
    Map<String, Json> variants = new LinkedHashMap<>();
    for (String variant : row.columns()) {
      var json = new Json().put("us", row.median(variant)).put("rounds_us", row.values(variant));
      if (steps(row).contains(variant)) {
        json.put("speed_up", row.ratio(baseline(row), variant).median());
      }
      variants.put(variant, json);
    }
    return new Json()
        .put("step_us", row.statistics(transport + " " + Variants.TUNED).median())
        .put("baseline", baseline(row))
        .put("contestants", variants);
  }

  private List<Double> speedUps(String variant) {
    return results.rows().values().stream()
        .map(s -> s.has(variant) ? s.ratio(baseline(s), variant).median() : Double.NaN)
        .toList();
  }

  private Row first() {
    return results.rows().values().iterator().next();
  }

  private String baseline(Row row) {
    return row.has(PeerPrograms.BASELINE) ? PeerPrograms.BASELINE : transport + " " + Variants.RULE;
  }

  private static List<String> steps(Row row) {
    return row.columns().stream().filter(c -> NOT_STEPS.stream().noneMatch(c::endsWith)).toList();
  }
}
