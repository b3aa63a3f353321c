package gcl.gpu.driver;

import gcl.internal.os.Resources.Resource;

/** A position in a queue, which can be moved to its end again and again. */
public interface Event extends Resource {
  /**
   * Puts the event behind all that is queued now, and sees to it that the device starts on that.
   */
  void set();

  /** Returns whether the device has come to the event, as it has to one that was never set. */
  boolean reached();
}
