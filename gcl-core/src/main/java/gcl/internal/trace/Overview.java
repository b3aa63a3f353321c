package gcl.internal.trace;

import static java.util.Comparator.comparingDouble;

import gcl.internal.spi.Phase;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The accounts of all ranks of a job, brought together for its summary. */
public final class Overview {
  private static final int MOST_TABLES = 20;

  private final Map<Title, List<Share>> shares = new LinkedHashMap<>();

  /** Adds one rank's accounts. */
  public void add(List<Title> titles, List<Share> ofRank) {
    for (int n = 0; n < titles.size(); n++) {
      shares.computeIfAbsent(titles.get(n), _ -> new ArrayList<>()).add(ofRank.get(n));
    }
  }

  /** Returns a table for each exchange and collective that has run, the costliest first. */
  @Override
  public String toString() {
    List<Title> titles =
        shares.keySet().stream()
            .filter(title -> balance(title).most(Phase.STEP).steps() > 0)
            .sorted(comparingDouble(title -> -balance(title).mean(Phase.STEP)))
            .toList();
    var tables = new StringJoiner("\n").setEmptyValue("no exchange or collective has run");
    for (Title title : titles.subList(0, Math.min(titles.size(), MOST_TABLES))) {
      tables.add(
          title.isCollective() ? balance(title).ofCollective() : balance(title).ofExchange());
    }
    if (titles.size() > MOST_TABLES) {
      tables.add("and %d more, which took less time".formatted(titles.size() - MOST_TABLES));
    }
    return tables.toString();
  }

  private Balance balance(Title title) {
    return new Balance(title.name(), shares.getOrDefault(title, List.of()));
  }
}
