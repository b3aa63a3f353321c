package gcl.programs.commtest;

import gcl.programs.RunLocation;
import gcl.programs.Statistics;
import gcl.programs.commtest.TracerExchange.ExchangeStats;
import gcl.programs.commtest.TracerExchange.ExchangeStats.ExchangePhase;
import gcl.programs.commtest.TracerExchange.Scheme;
import gcl.programs.commtest.Validator.WrongCells;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * All that a run showed.
 *
 * @param hosts by rank
 * @param findings by rank
 * @param timings in the order of the setup's schemes
 */
record CommTestResults(
    CommTestSetup setup,
    RunLocation location,
    List<String> hosts,
    List<WrongCells> findings,
    List<Timing> timings) {

  boolean validated() {
    return findings.stream().allMatch(WrongCells::validated);
  }

  long wrongCells() {
    return findings.stream().mapToLong(WrongCells::count).sum();
  }

  /** Returns how many times as fast as the reference the library is, if both ran. */
  OptionalDouble speedUp() {
    return timings.size() == 2
        ? OptionalDouble.of(timings.getLast().stepSeconds() / timings.getFirst().stepSeconds())
        : OptionalDouble.empty();
  }

  /**
   * What timing one scheme showed.
   *
   * @param stepSeconds the median over steps of the slowest rank's time for all handlers
   * @param totals each rank's seconds in all steps
   * @param stats by rank
   */
  record Timing(
      Scheme scheme,
      String route,
      int steps,
      double stepSeconds,
      List<Double> totals,
      List<ExchangeStats> stats) {

    /** Returns the seconds of each phase and of the whole, under the report's names. */
    Map<String, Statistics> phases() {
      var phases = new LinkedHashMap<String, Statistics>();
      for (ExchangePhase phase : ExchangePhase.values()) {
        phases.put(
            phase.name().toLowerCase(Locale.ROOT),
            Statistics.of(stats.stream().map(own -> own.seconds(phase)).toList()));
      }
      phases.put("Total", Statistics.of(totals));
      return phases;
    }

    int slowestRank() {
      return totals.indexOf(Collections.max(totals));
    }

    /** Returns how many messages of each size all ranks send for one handler in one step. */
    SortedMap<Long, Long> messages() {
      var counts = new TreeMap<Long, Long>();
      stats.forEach(own -> own.messages().forEach(size -> counts.merge(size, 1L, Long::sum)));
      return counts;
    }

    /** Returns the bytes that pass between ranks for one handler in one step. */
    long sentBytes() {
      return messages().entrySet().stream().mapToLong(e -> e.getKey() * e.getValue()).sum();
    }

    /** Returns the bytes that ranks copy within themselves for one handler in one step. */
    long localBytes() {
      return stats.stream().mapToLong(ExchangeStats::localBytes).sum();
    }

    /** Returns the bytes of ghosts that all ranks together fill in a second. */
    double bandwidth(int handlers) {
      return (double) (sentBytes() + localBytes()) * handlers / stepSeconds;
    }
  }
}
