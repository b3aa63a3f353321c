package gcl.internal.trace;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's accounts. Until it is started it keeps none, and costs its callers a test of a field.
 */
public final class Recorder {
  /** Beyond this, all further exchanges share one account, and so do all further collectives. */
  static final int MOST_ACCOUNTS = 1000;

  private static final Title OTHER_EXCHANGES = Title.of("all further exchanges", new int[0]);
  private static final Title OTHER_COLLECTIVES =
      new Title("all further collectives", Title.COLLECTIVE);

  private final int rank;
  private final Map<Title, Account> accounts = new LinkedHashMap<>();
  private final Map<String, Account> collectives = new HashMap<>();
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

  /** Opens no more accounts, and leaves out the collectives from now on. */
  public void stop() {
    on = false;
  }

  /**
   * Returns a new exchange's account, or null if nothing is recorded. Exchanges of one name are
   * told apart while they are open together; one that follows another goes on with its account.
   */
  public @Nullable Account open(String name, Supplier<int[]> worldRanks, boolean hasNeighbours) {
    if (!on) {
      return null;
    }
    Title first = Title.of(name, worldRanks.get());
    Title title = first;
    for (int n = 2; accounts.containsKey(title) && accounts.get(title).isOpen(); n++) {
      title = new Title(name + " (" + n + ")", first.members());
    }
    return account(title, OTHER_EXCHANGES).open(hasNeighbours);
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

  /** Returns the titles of the accounts, in the order in which the timeline numbers them. */
  public List<Title> titles() {
    return List.copyOf(accounts.keySet());
  }

  /** Returns the totals of the accounts, in the order of their titles. */
  public List<Share> shares() {
    return accounts.values().stream().map(account -> account.share(rank)).toList();
  }

  /** Returns the spans, if any are kept. */
  public Optional<Timeline> timeline() {
    return Optional.ofNullable(timeline);
  }

  private Account collective(String name) {
    Account account = collectives.get(name);
    if (account == null) {
      account = account(new Title(name, Title.COLLECTIVE), OTHER_COLLECTIVES).open(true);
      if (collectives.size() < MOST_ACCOUNTS) {
        collectives.put(name, account);
      }
    }
    return account;
  }

  private Account account(Title title, Title overflow) {
    boolean fits = accounts.size() < MOST_ACCOUNTS || accounts.containsKey(title);
    int number = accounts.size();
    return accounts.computeIfAbsent(fits ? title : overflow, _ -> new Account(number, timeline));
  }
}
