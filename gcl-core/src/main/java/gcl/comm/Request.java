package gcl.comm;

/** A send or a receive under way. Its memory is off limits until it is complete. */
public interface Request {
  /** Moves this rank's messages along, and returns whether this one is complete. */
  boolean test();

  /** Waits until this is complete, and describes the message. It may be called again. */
  Status await();
}
