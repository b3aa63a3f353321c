package gcl.route;

/**
 * How a plan is run. All ranks make the same choice.
 *
 * @param way how bytes reach ranks on the same host; those on other hosts always get messages
 * @param chunkBytes the most that one piece of work moves to one rank
 */
public record Choice(Way way, long chunkBytes) {
  /** The kinds of link. */
  public enum Way {
    /** A {@link ShuttleLink} with a few slots, and full-size ones for the split form. */
    RING,
    /** A {@link StraightLink}, divided {@link Division#byTarget}. */
    STRAIGHT,
    /** A {@link StraightLink}, divided {@link Division#byPlanes}. */
    STRAIGHT_BY_PLANES,
    /** A {@link ShuttleLink} with full-size slots. */
    BUFFERS,
    /** A {@link MessageLink}. */
    MESSAGES
  }
}
