package gcl.internal.trace;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import gcl.internal.spi.Phase;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.Function;

/** How the time in one exchange or collective is spread over its ranks. */
public record Imbalance(String name, List<RankTimes> ranksTimes) {
  private static final double NANOS_PER_MILLI = 1e6;
  private static final int MOST_TABLES = 20;

  /** A rank is blamed only if it has cost the others this much of their time in the exchange. */
  private static final double NOTABLE = 0.1;

  /** Returns the rank that spent least on {@code phase}. */
  public RankTimes least(Phase phase) {
    return ranksTimes.stream().min(comparingLong(times -> times.nanos(phase))).orElseThrow();
  }

  /** Returns the rank that spent most on {@code phase}. */
  public RankTimes most(Phase phase) {
    return ranksTimes.stream().max(comparingLong(times -> times.nanos(phase))).orElseThrow();
  }

  /** Returns the mean over the ranks, in nanoseconds. */
  public double mean(Phase phase) {
    return ranksTimes.stream().mapToLong(times -> times.nanos(phase)).average().orElseThrow();
  }

  /**
   * Returns the rank that the others wait for, if one stands out. A rank that comes last finds its
   * neighbours ready, and delays spread from neighbour to neighbour, so it is the one that waits
   * least. A rank with no neighbours never waits, and holds up nobody.
   */
  public OptionalInt straggler() {
    List<RankTimes> byWait =
        ranksTimes.stream()
            .filter(RankTimes::connected)
            .sorted(comparingLong(RankTimes::waiting))
            .toList();
    if (byWait.size() < 2) {
      return OptionalInt.empty();
    }
    RankTimes last = byWait.getFirst();
    RankTimes typical = byWait.get((byWait.size() + 1) / 2); // the median of the others
    long lost = typical.waiting() - last.waiting();
    return lost > last.waiting() && lost > NOTABLE * typical.nanos(Phase.STEP)
        ? OptionalInt.of(last.rank())
        : OptionalInt.empty();
  }

  /** Returns the table of an exchange. */
  public String ofExchange() {
    return table("step", Phase.values());
  }

  private String table(String unit, Phase... phases) {
    long steps = ranksTimes.stream().mapToLong(RankTimes::steps).max().orElseThrow();
    OptionalInt straggler = straggler();
    var lines = new StringJoiner("\n");
    lines.add(
        "%s: %s on %s; %s"
            .formatted(
                name,
                count(steps, unit),
                count(ranksTimes.size(), "rank"),
                straggler.isPresent()
                    ? "the others wait for rank " + straggler.getAsInt()
                    : "no one rank holds up the others"));
    lines.add("  ms            least  rank         mean         most  rank");
    for (Phase phase : phases) {
      lines.add(
          String.format(
              Locale.ROOT,
              "  %-6s %12.3f %5d %12.3f %12.3f %5d",
              phase == Phase.STEP ? "all" : phase,
              least(phase).nanos(phase) / NANOS_PER_MILLI,
              least(phase).rank(),
              mean(phase) / NANOS_PER_MILLI,
              most(phase).nanos(phase) / NANOS_PER_MILLI,
              most(phase).rank()));
    }
    return lines.toString();
  }

  private static String count(long count, String unit) {
    return count + " " + unit + (count == 1 ? "" : "s");
  }

  /** Returns a table for each exchange and collective that has run, the costliest first. */
  public static String summary(Map<TotalsKey, List<RankTimes>> ranksTimes) {
    Function<TotalsKey, Imbalance> imbalance =
        key -> new Imbalance(key.name(), ranksTimes.getOrDefault(key, List.of()));
    List<TotalsKey> keys =
        ranksTimes.keySet().stream()
            .filter(key -> imbalance.apply(key).most(Phase.STEP).steps() > 0)
            .sorted(comparingDouble(key -> -imbalance.apply(key).mean(Phase.STEP)))
            .toList();
    var tables = new StringJoiner("\n").setEmptyValue("no exchange or collective has run");
    for (TotalsKey key : keys.subList(0, Math.min(keys.size(), MOST_TABLES))) {
      Imbalance each = imbalance.apply(key);
      // Only the waits of a collective are timed.
      tables.add(key.isCollective() ? each.table("round", Phase.WAIT) : each.ofExchange());
    }
    if (keys.size() > MOST_TABLES) {
      tables.add("and %d more, which took less time".formatted(keys.size() - MOST_TABLES));
    }
    return tables.toString();
  }
}
