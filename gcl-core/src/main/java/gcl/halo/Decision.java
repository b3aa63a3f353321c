package gcl.halo;

import gcl.route.Choice;
import gcl.route.Choice.Way;
import java.util.List;
import java.util.stream.Stream;

/**
 * A route, and the reason for it.
 *
 * @param pinned whether the user asked for it, so that tuning may change only its chunks
 */
record Decision(Choice choice, String reason, boolean pinned) {
  private static final long CHUNK_BYTES = 32 << 10;

  /** Up to here two whole steps take no more cache than a ring. */
  private static final long SMALL_MESSAGE = 2 * CHUNK_BYTES;

  /** Picks a route from the shape of the traffic alone. */
  static Decision byRule(Profile profile) {
    if (!profile.shared()) {
      return ruled(Route.MESSAGES, "shared memory is off");
    }
    if (profile.largestMessage() <= SMALL_MESSAGE) {
      return ruled(Route.BUFFERS, "the messages are small");
    }
    if (profile.crowded()) {
      return ruled(
          profile.reachable() ? Route.STRAIGHT : Route.BUFFERS, "there are more ranks than cores");
    }
    if (profile.shortRows()) {
      return ruled(Route.RING, "the rows are short");
    }
    return profile.reachable()
        ? ruled(Route.STRAIGHT, "the rows are long")
        : ruled(Route.RING, "ranks cannot reach each other's fields");
  }

  /** Takes the route that the user asked for, or the rule's if it cannot serve these fields. */
  static Decision pinned(Route route, String origin, Profile profile) {
    if (possible(route, profile)) {
      return new Decision(choice(route, CHUNK_BYTES), "pinned by " + origin, true);
    }
    Decision instead = byRule(profile);
    String why =
        profile.shared() ? "ranks cannot reach each other's fields" : "shared memory is off";
    return new Decision(
        instead.choice, "%s asks for %s, but %s".formatted(origin, route, why), false);
  }

  /** Returns the choices that tuning tries against this one. */
  List<Choice> rivals(Profile profile) {
    boolean chunked = profile.largestMessage() > SMALL_MESSAGE;
    return Stream.of(
            choice(Route.STRAIGHT, CHUNK_BYTES),
            choice(Route.BUFFERS, CHUNK_BYTES),
            choice(Route.RING, CHUNK_BYTES),
            choice(Route.RING, CHUNK_BYTES / 2),
            choice(Route.RING, CHUNK_BYTES * 2))
        .filter(rival -> !rival.equals(choice) && possible(route(rival), profile))
        .filter(rival -> chunked || rival.way() != Way.RING)
        .filter(rival -> !pinned || rival.way() == choice.way())
        .toList();
  }

  /** Returns this decision as tuning has changed it. */
  Decision tuned(Choice best) {
    return new Decision(best, pinned ? reason : "it was the fastest in tuning", pinned);
  }

  Route route() {
    return route(choice);
  }

  private static boolean possible(Route route, Profile profile) {
    return route == Route.MESSAGES
        || (profile.shared() && (route != Route.STRAIGHT || profile.reachable()));
  }

  private static Decision ruled(Route route, String reason) {
    return new Decision(choice(route, CHUNK_BYTES), reason, false);
  }

  private static Choice choice(Route route, long chunkBytes) {
    return new Choice(Way.valueOf(route.name()), chunkBytes);
  }

  private static Route route(Choice choice) {
    return Route.valueOf(choice.way().name());
  }
}
