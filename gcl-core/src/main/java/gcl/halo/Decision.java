package gcl.halo;

import gcl.internal.plan.RouteChoice;
import gcl.internal.plan.RouteChoice.Way;
import java.util.List;
import java.util.stream.Stream;

/**
 * A route, and the reason for it.
 *
 * @param pinned whether the user asked for it, so that tuning may change only its chunks
 */
record Decision(RouteChoice choice, String reason, boolean pinned) {
  /** The lines that so many bytes of short rows lie in still fit in a core's cache. */
  private static final long SHORT_ROW_CHUNK = 32 << 10;

  private static final long LONG_ROW_CHUNK = 128 << 10;

  /** A message is packed whole before any is unpacked, so small chunks would only add calls. */
  private static final long MESSAGE_CHUNK = 512 << 10;

  /** Up to here a whole step takes no more cache than a ring. */
  private static final long SMALL_MESSAGE = 2 * SHORT_ROW_CHUNK;

  /** Fields with such halos lie outside the caches, so no core has a line to lose. */
  private static final long LARGE_MESSAGE = 4 << 20;

  /** Picks a route from the shape of the traffic alone. */
  static Decision byRule(TrafficStats profile) {
    if (!profile.shared()) {
      return ruled(Route.MESSAGES, profile, "shared memory is off");
    }
    if (profile.largestMessage() <= SMALL_MESSAGE) {
      return ruled(Route.BUFFERS, profile, "the messages are small");
    }
    if (profile.crowded()) {
      return ruled(
          profile.reachable() && !profile.shortRows() ? Route.STRAIGHT : Route.BUFFERS,
          profile,
          "there are more ranks than cores");
    }
    if (!profile.reachable()) {
      return ruled(Route.RING, profile, "ranks cannot reach each other's fields");
    }
    // With a neighbour on each side, two links would each fetch the line that short rows end in.
    if (profile.largestMessage() >= LARGE_MESSAGE && profile.inPairs()) {
      return ruled(Route.STRAIGHT, profile, "large messages go to a single neighbour");
    }
    return profile.shortRows()
        ? ruled(Route.RING, profile, "the rows are short")
        : ruled(Route.STRAIGHT, profile, "the rows are long");
  }

  /** Takes the route that the user asked for, or the rule's if it cannot serve these fields. */
  static Decision pinned(Route route, String origin, TrafficStats profile) {
    if (possible(route, profile)) {
      return new Decision(choice(route, profile, 1), "pinned by " + origin, true);
    }
    Decision instead = byRule(profile);
    String why =
        profile.shared() ? "ranks cannot reach each other's fields" : "shared memory is off";
    return new Decision(
        instead.choice, "%s asks for %s, but %s".formatted(origin, route, why), false);
  }

  /** Returns the choices that tuning tries against this one. */
  List<RouteChoice> rivals(TrafficStats profile) {
    boolean chunked = profile.largestMessage() > SMALL_MESSAGE;
    return Stream.of(
            choice(Route.STRAIGHT, profile, 1),
            choice(Route.BUFFERS, profile, 1),
            choice(Route.RING, profile, 1),
            choice(Route.RING, profile, 0.5),
            choice(Route.RING, profile, 2))
        .filter(rival -> !rival.equals(choice) && possible(route(rival), profile))
        .filter(rival -> chunked || rival.way() != Way.RING)
        .filter(rival -> !pinned || rival.way() == choice.way())
        .toList();
  }

  /** Returns this decision as tuning has changed it. */
  Decision tuned(RouteChoice best) {
    return new Decision(best, pinned ? reason : "it was the fastest in tuning", pinned);
  }

  Route route() {
    return route(choice);
  }

  private static boolean possible(Route route, TrafficStats profile) {
    return route == Route.MESSAGES
        || (profile.shared() && (route != Route.STRAIGHT || profile.reachable()));
  }

  private static Decision ruled(Route route, TrafficStats profile, String reason) {
    return new Decision(choice(route, profile, 1), reason, false);
  }

  /** Returns a route with chunks of {@code scale} times the usual size. */
  private static RouteChoice choice(Route route, TrafficStats profile, double scale) {
    long usual = profile.shortRows() ? SHORT_ROW_CHUNK : LONG_ROW_CHUNK;
    long bytes = (long) ((double) usual * scale);
    return switch (route) {
      case RING -> new RouteChoice(Way.RING, bytes);
      case BUFFERS -> new RouteChoice(Way.BUFFERS, bytes);
      case STRAIGHT ->
          new RouteChoice(profile.shortRows() ? Way.STRAIGHT_BY_PLANES : Way.STRAIGHT, bytes);
      case MESSAGES -> new RouteChoice(Way.MESSAGES, MESSAGE_CHUNK);
    };
  }

  private static Route route(RouteChoice choice) {
    return switch (choice.way()) {
      case RING -> Route.RING;
      case BUFFERS -> Route.BUFFERS;
      case STRAIGHT, STRAIGHT_BY_PLANES -> Route.STRAIGHT;
      case MESSAGES -> Route.MESSAGES;
    };
  }
}
