package gcl.programs.bench;

import gcl.launch.output.Json;
import gcl.programs.Median;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * The figures of two contestants that take turns. Each round gives a ratio of its own, so a machine
 * whose speed drifts treats both alike.
 */
public final class Rounds {
  private record Round(double ours, double theirs) {
    double ratio() {
      return ours / theirs;
    }
  }

  private final List<Round> rounds = new ArrayList<>();

  public void add(double ours, double theirs) {
    rounds.add(new Round(ours, theirs));
  }

  /** Returns the line above the {@link #row}s. */
  public static String heading(String theirs) {
    return "%-24s %12s %12s %8s  %s".formatted("", "GCL4J", theirs, "ratio", "least to most");
  }

  /** Returns a line of medians. */
  public String row(String name) {
    DoubleSummaryStatistics ratios = rounds.stream().mapToDouble(Round::ratio).summaryStatistics();
    return String.format(
        Locale.ROOT,
        "%-24s %12.1f %12.1f %8.2f  %.2f to %.2f",
        name,
        median(Round::ours),
        median(Round::theirs),
        median(Round::ratio),
        ratios.getMin(),
        ratios.getMax());
  }

  /** Returns the medians, under names such as {@code us}, {@code c_us} and {@code ratio}. */
  public Json json(String unit, String theirs) {
    return new Json()
        .put(unit, median(Round::ours))
        .put(theirs + "_" + unit, median(Round::theirs))
        .put("ratio", median(Round::ratio));
  }

  private double median(ToDoubleFunction<Round> figure) {
    return Median.of(rounds.stream().mapToDouble(figure).toArray());
  }
}
