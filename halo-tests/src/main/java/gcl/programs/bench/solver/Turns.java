package gcl.programs.bench.solver;

import gcl.launch.output.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * The times of two contestants that take turns. Each turn gives a ratio of its own, so a machine
 * whose speed drifts treats both alike.
 */
final class Turns {
  private record Turn(double ours, double theirs) {
    double ratio() {
      return ours / theirs;
    }
  }

  private final List<Turn> turns = new ArrayList<>();

  void add(double ours, double theirs) {
    turns.add(new Turn(ours, theirs));
  }

  static String heading(String theirs) {
    return "%-24s %12s %12s %8s  %s".formatted("", "GCL4J", theirs, "ratio", "least to most");
  }

  /** Returns a line of medians. */
  String row(String name) {
    double[] ratios = sorted(Turn::ratio);
    return String.format(
        Locale.ROOT,
        "%-24s %12.1f %12.1f %8.2f  %.2f to %.2f",
        name,
        median(Turn::ours),
        median(Turn::theirs),
        median(Turn::ratio),
        ratios[0],
        ratios[ratios.length - 1]);
  }

  Json json(String theirs) {
    return new Json()
        .put("us", median(Turn::ours))
        .put(theirs + "_us", median(Turn::theirs))
        .put("ratio", median(Turn::ratio));
  }

  private double median(ToDoubleFunction<Turn> figure) {
    return sorted(figure)[turns.size() / 2];
  }

  private double[] sorted(ToDoubleFunction<Turn> figure) {
    return turns.stream().mapToDouble(figure).sorted().toArray();
  }
}
