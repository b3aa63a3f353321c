package gcl.internal.plan;

/**
 * How a plan is run. All ranks make the same choice.
 *
 * @param way how bytes reach ranks on the same host; those on other hosts always get messages
 * @param chunkBytes the most that one piece of work moves to one rank
 */
public record RouteChoice(Way way, long chunkBytes) {
  /** The kinds of link. */
  public enum Way {
    /** A ring with a few slots, and full-size ones for the split form. */
    RING,
    /** A straight copy, by target. */
    STRAIGHT,
    /** A straight copy, by planes. */
    STRAIGHT_BY_PLANES,
    /** A ring with full-size slots. */
    BUFFERS,
    /** A message. */
    MESSAGES
  }
}
