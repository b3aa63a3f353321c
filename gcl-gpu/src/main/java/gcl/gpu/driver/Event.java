package gcl.gpu.driver;

/** A place in a queue, which can be moved to its end again and again. */
public interface Event {
  /** Puts the mark behind all that is queued now, and sees to it that the device starts on that. */
  void set();

  /** Returns whether the device has come to the mark, as it has to one that was never set. */
  boolean reached();

  void close();
}
