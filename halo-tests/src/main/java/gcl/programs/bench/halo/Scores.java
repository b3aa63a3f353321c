package gcl.programs.bench.halo;

import gcl.programs.Median;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One workload's times in microseconds, by round and contestant. */
final class Scores {
  /** The median of some rounds, and their extremes. */
  record Spread(double median, double least, double most) {
    static Spread of(List<Double> values) {
      return new Spread(
          Median.of(values.stream().mapToDouble(value -> value).toArray()),
          Collections.min(values),
          Collections.max(values));
    }
  }

  private final List<Map<String, Double>> rounds = new ArrayList<>();

  /** Adds the times of contestants that ran right after each other. */
  void add(Map<String, Double> round) {
    rounds.add(round);
  }

  List<String> variants() {
    return rounds.stream().flatMap(round -> round.keySet().stream()).distinct().toList();
  }

  boolean has(String variant) {
    return !rounds(variant).isEmpty();
  }

  List<Double> rounds(String variant) {
    return rounds.stream().map(round -> round.get(variant)).filter(Objects::nonNull).toList();
  }

  Spread micros(String variant) {
    return Spread.of(rounds(variant));
  }

  /** Returns how many times as fast as {@code baseline} a contestant was in their common rounds. */
  Spread speedUp(String variant, String baseline) {
    List<Double> ratios =
        rounds.stream()
            .map(r -> r.getOrDefault(baseline, Double.NaN) / r.getOrDefault(variant, Double.NaN))
            .filter(ratio -> !ratio.isNaN())
            .toList();
    return Spread.of(ratios.isEmpty() ? List.of(Double.NaN) : ratios);
  }
}
