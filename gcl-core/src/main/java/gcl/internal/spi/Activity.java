package gcl.internal.spi;

/** Work in flight, such as an open exchange, that every wait of its rank moves along. */
public interface Activity {
  /** Does a little of what can be done without waiting, and returns whether there was any. */
  boolean advance();

  /** Returns whether a device is at work on this, so that it will move with no rank's help. */
  default boolean busy() {
    return false;
  }
}
