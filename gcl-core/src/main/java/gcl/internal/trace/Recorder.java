package gcl.internal.trace;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's totals for each exchange and collective. Until it is started it keeps none, and costs
 * its callers a test of a field.
 */
public final class Recorder {
  /** Beyond this, all further exchanges share their totals, and so do all further collectives. */
  static final int MOST_TOTALS = 1000;

  private static final TotalsKey OTHER_EXCHANGES =
      TotalsKey.of("all further exchanges", new int[0]);
  private static final TotalsKey OTHER_COLLECTIVES =
      new TotalsKey("all further collectives", TotalsKey.COLLECTIVE);

  private final int rank;
  private final Map<TotalsKey, StepTotals> allTotals = new LinkedHashMap<>();
  private final Map<String, StepTotals> collectives = new HashMap<>();
  private @Nullable Timeline timeline;
  private boolean on;
  private long waitingSince;
  private @Nullable WaitEvent wait;

  public Recorder(int worldRank) {
    this.rank = worldRank;
  }

  /** Starts keeping totals, and the newest {@code spans} spans, which may be none. */
  public void start(int spans) {
    on = true;
    timeline = spans == 0 ? null : new Timeline(spans);
  }

  /** Opens no more totals, and leaves out the collectives from now on. */
  public void stop() {
    on = false;
  }

  /**
   * Returns a new exchange's totals, or null if nothing is recorded. Exchanges of one name are told
   * apart while they are open together; one that follows another goes on with its totals.
   */
  public @Nullable StepTotals open(String name, Supplier<int[]> worldRanks, boolean hasNeighbours) {
    if (!on) {
      return null;
    }
    TotalsKey first = TotalsKey.of(name, worldRanks.get());
    TotalsKey key = first;
    for (int n = 2; allTotals.containsKey(key) && allTotals.get(key).isOpen(); n++) {
      key = new TotalsKey(name + " (" + n + ")", first.members());
    }
    return totals(key, OTHER_EXCHANGES).open(hasNeighbours);
  }

  /** Notes that a collective begins to wait. */
  public void waitBegins() {
    if (on) {
      waitingSince = System.nanoTime();
    }
    if (Jfr.isStarted()) {
      wait = WaitEvent.started();
    }
  }

  /** Notes that the wait is over. */
  public void waitEnds(String collective) {
    if (on) {
      long now = System.nanoTime();
      collective(collective).addWait(waitingSince, now);
    }
    if (wait != null) {
      wait.finish(rank, collective);
      wait = null;
    }
  }

  /** Returns the keys of the totals, in the order in which the timeline numbers them. */
  public List<TotalsKey> keys() {
    return List.copyOf(allTotals.keySet());
  }

  /** Returns all totals, in the order of their keys. */
  public List<RankTimes> ranksTimes() {
    return allTotals.values().stream().map(totals -> totals.times(rank)).toList();
  }

  /** Returns the spans, if any are kept. */
  public Optional<Timeline> timeline() {
    return Optional.ofNullable(timeline);
  }

  private StepTotals collective(String name) {
    StepTotals totals = collectives.get(name);
    if (totals == null) {
      totals = totals(new TotalsKey(name, TotalsKey.COLLECTIVE), OTHER_COLLECTIVES).open(true);
      if (collectives.size() < MOST_TOTALS) {
        collectives.put(name, totals);
      }
    }
    return totals;
  }

  private StepTotals totals(TotalsKey key, TotalsKey overflow) {
    boolean fits = allTotals.size() < MOST_TOTALS || allTotals.containsKey(key);
    int number = allTotals.size();
    return allTotals.computeIfAbsent(fits ? key : overflow, _ -> new StepTotals(number, timeline));
  }
}
