package gcl.internal.spi;

/** What a rank may leave behind that the collector cannot free, such as a device's memory. */
public interface Leftover {
  /** Ends all work that touches any rank's memory, and returns whether that was done in time. */
  boolean drain();

  /** Frees it. The leftovers of all ranks have been drained. */
  void free();
}
