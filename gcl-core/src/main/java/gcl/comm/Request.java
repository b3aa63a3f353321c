package gcl.comm;

/**
 * A send or a receive under way. Its memory is off limits until it is complete. Only the library
 * implements it.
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
