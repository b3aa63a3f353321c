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

  /** Fields with such halos lie outside the caches, where longer runs repay a larger ring. */
  private static final long LARGE_MESSAGE = 4 << 20;

  /** Picks a route from the shape of the traffic alone. */
  static Decision byRule(Profile profile) {
    if (!profile.shared()) {
      return ruled(Route.MESSAGES, profile, "shared memory is off");
    }
    if (profile.largestMessage() <= SMALL_MESSAGE) {
      return ruled(Route.BUFFERS, profile, "the messages are small");
    }
    if (profile.crowded()) {
      return ruled(
          profile.reachable() ? Route.STRAIGHT : Route.BUFFERS,
          profile,
          "there are more ranks than cores");
    }
    if (profile.shortRows()) {
      return ruled(Route.RING, profile, "the rows are short");
    }
    return profile.reachable()
        ? ruled(Route.STRAIGHT, profile, "the rows are long")
        : ruled(Route.RING, profile, "ranks cannot reach each other's fields");
  }

  /** Takes the route that the user asked for, or the rule's if it cannot serve these fields. */
  static Decision pinned(Route route, String origin, Profile profile) {
    if (possible(route, profile)) {
      return new Decision(choice(route, chunkBytes(profile)), "pinned by " + origin, true);
    }
    Decision instead = byRule(profile);
    String why =
        profile.shared() ? "ranks cannot reach each other's fields" : "shared memory is off";
    return new Decision(
        instead.choice, "%s asks for %s, but %s".formatted(origin, route, why), false);
  }

  /** Returns the choices that tuning tries against this one. */
  List<Choice> rivals(Profile profile) {
    long chunk = chunkBytes(profile);
    boolean chunked = profile.largestMessage() > SMALL_MESSAGE;
    return Stream.of(
            choice(Route.STRAIGHT, chunk),
            choice(Route.BUFFERS, chunk),
            choice(Route.RING, chunk),
            choice(Route.RING, chunk / 2),
            choice(Route.RING, chunk * 2))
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

  private static Decision ruled(Route route, Profile profile, String reason) {
    return new Decision(choice(route, chunkBytes(profile)), reason, false);
  }

  private static long chunkBytes(Profile profile) {
    return profile.largestMessage() >= LARGE_MESSAGE ? 4 * CHUNK_BYTES : CHUNK_BYTES;
  }

  private static Choice choice(Route route, long chunkBytes) {
    return new Choice(Way.valueOf(route.name()), chunkBytes);
  }

  private static Route route(Choice choice) {
    return Route.valueOf(choice.way().name());
  }
}
