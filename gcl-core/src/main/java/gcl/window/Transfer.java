package gcl.window;

/**
 * A transfer under way. Until it is complete its span is off limits, and it is not ordered with any
 * other transfer. A fence completes it too, so this need not be kept. Only the library implements
 * it.
 */
public interface Transfer {
  /** Moves the transfer along without waiting, and returns whether it is complete. */
  boolean test();

  /** Waits until the transfer is complete. It may be called again. */
  void await();
}
