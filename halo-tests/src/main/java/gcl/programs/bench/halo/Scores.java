package gcl.programs.bench.halo;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One workload's times in microseconds: for each contestant, one for each round. */
final class Scores {
  /** The median of some rounds, and their extremes. */
  record Spread(double median, double least, double most) {
    static Spread of(List<Double> values) {
      List<Double> sorted = values.stream().sorted().toList();
      int count = sorted.size();
      return new Spread(
          (sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2,
          sorted.getFirst(),
          sorted.getLast());
    }
  }

  private final Map<String, List<Double>> rounds = new LinkedHashMap<>();

  void add(String contestant, double micros) {
    rounds.computeIfAbsent(contestant, _ -> new ArrayList<>()).add(micros);
  }

  List<String> contestants() {
    return List.copyOf(rounds.keySet());
  }

  boolean has(String contestant) {
    return rounds.containsKey(contestant);
  }

  List<Double> rounds(String contestant) {
    return rounds.getOrDefault(contestant, List.of());
  }

  Spread micros(String contestant) {
    return Spread.of(rounds(contestant));
  }

  /** Returns how many times as fast as {@code baseline} a contestant was, round by round. */
  Spread speedUp(String contestant, String baseline) {
    List<Double> own = rounds(contestant);
    List<Double> other = rounds(baseline);
    return Spread.of(
        IntStream.range(0, Math.min(own.size(), other.size()))
            .mapToObj(n -> other.get(n) / own.get(n))
            .toList());
  }
}
