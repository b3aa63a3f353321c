package gcl.internal.exchange;

import gcl.halo.Route;
import gcl.internal.os.Bytes;
import gcl.internal.plan.Plan;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Chooses the route of an exchange's host fields, by rule, by the user's word or by timing, and
 * keeps them connected by it. Changing the route is collective.
 */
final class RouteSelector {
  /** The lines that so many bytes of short rows lie in still fit in a core's cache. */
  private static final long SHORT_ROW_CHUNK = 32 << 10;

  private static final long LONG_ROW_CHUNK = 128 << 10;

  /** For all of a rank's neighbours together. Each piece takes up to eight of MPI's requests. */
  private static final int MOST_PIECES = 256;

  /** A chunk of a transpose is a tile: this gives it 8 rows of 1,024 doubles. */
  private static final long TILE_CHUNK = 64 << 10;

  /** Up to here a whole step takes no more cache than a ring. */
  private static final long SMALL_MESSAGE = 2 * SHORT_ROW_CHUNK;

  /** Fields with such halos lie outside the caches, so no core has a line to lose. */
  private static final long LARGE_MESSAGE = 4 << 20;

  /**
   * A choice, and the reason for it.
   *
   * @param pinned whether the user asked for its route, so that tuning may change only its chunks
   */
  private record Decision(RouteChoice choice, String reason, boolean pinned, TuningOutcome tuning) {
    Decision(RouteChoice choice, String reason, boolean pinned) {
      this(choice, reason, pinned, TuningOutcome.NONE);
    }

    Decision tuned(RouteChoice best) {
      if (pinned) {
        return new Decision(best, reason, true);
      }
      boolean kept = best.equals(choice) && tuning != TuningOutcome.CHANGED;
      return new Decision(best, reason, false, kept ? TuningOutcome.KEPT : TuningOutcome.CHANGED);
    }

    String explanation() {
      return switch (tuning) {
        case NONE -> reason;
        case KEPT -> reason + "; tuning kept it";
        case CHANGED -> "it was the fastest in tuning";
      };
    }
  }

  /** What tuning has done to the rule's choice. A pinned route has none. */
  private enum TuningOutcome {
    NONE,
    KEPT,
    CHANGED
  }

  /** What tuning has settled on for a grid, by a key that is the same on all ranks. */
  private record Tuned(Map<Object, RouteChoice> choices) {}

  private final ExchangePlan exchange;
  private final Plan plan;
  private final BiFunction<Plan, RouteChoice, HostExecutor> connect;
  private final TrafficStats stats;
  private final Map<Object, RouteChoice> tuned;
  private Decision decision;
  private HostExecutor executor;

  /** Connects {@code plan}, which is the host's share. Collective. */
  RouteSelector(
      ExchangePlan exchange, Plan plan, BiFunction<Plan, RouteChoice, HostExecutor> connect) {
    this.exchange = exchange;
    this.plan = plan;
    this.connect = connect;
    stats = TrafficStats.of(exchange, plan);
    tuned =
        exchange
            .fields()
            .getFirst()
            .gridState()
            .attachment(Tuned.class, () -> new Tuned(new HashMap<>()))
            .choices();
    Settings settings = exchange.communicator().context().settings();
    Decision first =
        settings
            .get(Setting.ROUTE)
            .map(route -> pinned(route, settings.origin(Setting.ROUTE)))
            .orElseGet(this::byRule);
    RouteChoice remembered = tuned.get(tuningKey(first, false));
    decision = remembered == null ? first : first.tuned(remembered);
    executor = connect.apply(plan, decision.choice);
  }

  HostExecutor executor() {
    return executor;
  }

  Route route() {
    return decision.choice.route();
  }

  void pin(Route route) {
    adopt(pinned(route, "pin()"));
  }

  /** Settles on the choice that {@code step} runs fastest, unless the grid knows it already. */
  void tune(BoundFields fields, Consumer<HostExecutor> step, boolean split) {
    List<Object> key = tuningKey(decision, split);
    RouteChoice best = tuned.get(key);
    if (best == null) {
      // Combining costs the same on any route, and would change the owned cells at every turn.
      Plan repeatable = plan.withoutCombining(plan.boundaries());
      var trials = new HostTrials(plan, fields, choice -> connect.apply(repeatable, choice), step);
      best = new Tuner<>(exchange.communicator(), trials).fastest(decision.choice, rivals());
      tuned.put(key, best);
    }
    adopt(decision.tuned(best));
  }

  String describe() {
    String route =
        "%s in chunks of %s (%s)"
            .formatted(route(), Bytes.format(decision.choice.chunkBytes()), decision.explanation());
    return route() == Route.MESSAGES || executor.messageLinks() == 0
        ? route
        : "%s, and messages to %d of %d neighbours"
            .formatted(route, executor.messageLinks(), plan.remote().size());
  }

  /** Picks a route from the shape of the traffic alone. */
  private Decision byRule() {
    if (!stats.shared()) {
      return ruled(Route.MESSAGES, "shared memory is off");
    }
    if (exchange.kind() == ExchangePlan.Kind.SINGLE_COPY) {
      return ruled(
          stats.reachable() ? Route.STRAIGHT : Route.MESSAGES,
          "setting up shared memory would take longer than the copy");
    }
    if (stats.largestMessage() <= SMALL_MESSAGE) {
      return ruled(Route.BUFFERS, "the messages are small");
    }
    if (stats.crowded()) {
      return ruled(
          stats.reachable() && !stats.shortRows() ? Route.STRAIGHT : Route.BUFFERS,
          "there are more ranks than cores");
    }
    if (!stats.reachable()) {
      return ruled(Route.RING, "ranks cannot reach each other's fields");
    }
    // With a neighbour on each side, two links would each fetch the line that short rows end in.
    if (stats.largestMessage() >= LARGE_MESSAGE && stats.mostNeighbours() == 1) {
      return ruled(Route.STRAIGHT, "large messages go to a single neighbour");
    }
    return stats.shortRows()
        ? ruled(Route.RING, "the rows are short")
        : ruled(Route.STRAIGHT, "the rows are long");
  }

  private Decision ruled(Route route, String reason) {
    return new Decision(choice(route, 1), reason, false);
  }

  /** Takes the route that the user asked for, or the rule's if it cannot serve these fields. */
  private Decision pinned(Route route, String origin) {
    if (isPossible(route)) {
      return new Decision(choice(route, 1), "pinned by " + origin, true);
    }
    String why = stats.shared() ? "ranks cannot reach each other's fields" : "shared memory is off";
    return new Decision(
        byRule().choice, "%s asks for %s, but %s".formatted(origin, route, why), false);
  }

  /** Returns the choices that tuning tries against the present one. */
  private List<RouteChoice> rivals() {
    return Stream.of(
            choice(Route.STRAIGHT, 1),
            choice(Route.BUFFERS, 1),
            choice(Route.RING, 1),
            choice(Route.RING, 0.5),
            choice(Route.RING, 2))
        .filter(rival -> !rival.equals(decision.choice) && isPossible(rival.route()))
        .filter(rival -> stats.largestMessage() > SMALL_MESSAGE || rival.route() != Route.RING)
        .filter(rival -> !decision.pinned || rival.route() == route())
        .toList();
  }

  private boolean isPossible(Route route) {
    return route == Route.MESSAGES
        || (stats.shared() && (route != Route.STRAIGHT || stats.reachable()));
  }

  /** Returns a route with chunks of {@code scale} times the usual size. */
  private RouteChoice choice(Route route, double scale) {
    long usual;
    if (exchange.kind().isRedistribution()) {
      usual = TILE_CHUNK;
    } else {
      usual = stats.shortRows() ? SHORT_ROW_CHUNK : LONG_ROW_CHUNK;
    }
    int mostPieces =
        exchange.kind() == ExchangePlan.Kind.SINGLE_COPY
            ? 1
            : Math.max(1, MOST_PIECES / Math.max(2, stats.mostNeighbours()));
    return new RouteChoice(
        route,
        route == Route.STRAIGHT && stats.shortRows(),
        (long) ((double) usual * scale),
        mostPieces);
  }

  private List<Object> tuningKey(Decision from, boolean split) {
    return List.of(
        exchange.kind(),
        exchange.pattern(),
        stats,
        split,
        from.pinned ? from.choice.route() : "any route");
  }

  private void adopt(Decision next) {
    if (!next.choice.equals(decision.choice)) {
      HostExecutor old = executor;
      executor = connect.apply(plan, next.choice);
      old.close();
    }
    decision = next;
  }
}
