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
      text.format("geometric mean of the speed-ups, without %s%n", Workload.SLICE.name());
      for (String variant : steps(first())) {
        double log =
            results.rows().entrySet().stream()
                .filter(row -> !row.getKey().equals(Workload.SLICE.name()))
                .mapToDouble(row -> Math.log(speedUp(row.getValue(), variant)))
                .average()
                .orElseThrow();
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
    for (String column : row.columns()) {
      if (column.endsWith(" " + Variants.RULE)) {
        compare(text, row, column.substring(0, column.length() - Variants.RULE.length()));
      }
    }
    text.format("%n");
  }

  /** Sets the variants of one transport beside each other, and beside the floor. */
  private static void compare(Formatter text, Row row, String prefix) {
    String rule = prefix + Variants.RULE;
    text.format(
        "  %shas %.2f of the rule's speed after tune(), and %.2f when split",
        prefix,
        row.ratio(rule, prefix + Variants.TUNED).median(),
        row.ratio(rule, prefix + Variants.SPLIT).median());
    double overFloor = row.ratio(prefix + Variants.TUNED, PeerPrograms.FLOOR).median();
    text.format(
        "%s%n",
        Double.isNaN(overFloor)
            ? ""
            : String.format(Locale.ROOT, "; it takes %.2f times the floor", overFloor));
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
        .put("variants", variants);
  }

  private List<Double> speedUps(String variant) {
    return results.rows().values().stream().map(row -> speedUp(row, variant)).toList();
  }

  private double speedUp(Row row, String variant) {
    return row.has(variant) ? row.ratio(baseline(row), variant).median() : Double.NaN;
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
