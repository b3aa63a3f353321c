package gcl.comm;

/**
 * A send or a receive under way. Until it is complete, a send's memory may only be read, and a
 * receive's is off limits. Only the library implements it.
 */
public interface Request {
  /** Moves this rank's messages along, and returns whether this one is complete. */
  boolean test();

  /**
   * Waits until this is complete, and describes the message; the source of a send is this rank. It
   * may be called again.
   */
  Status await();
}
