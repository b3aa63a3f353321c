package gcl.internal.runtime;

/** The JVM's monotonic clock, in seconds. */
final class Clock {
  /** Counting from here keeps every nanosecond within a double's precision. */
  private static final long ORIGIN = System.nanoTime();

  private static final int SAMPLES = 20;

  private Clock() {}

  static double seconds() {
    return (System.nanoTime() - ORIGIN) / 1e9;
  }

  static double resolution() {
    long least = Long.MAX_VALUE;
    long last = System.nanoTime();
    for (int steps = 0; steps < SAMPLES; ) {
      long now = System.nanoTime();
      if (now != last) {
        least = Math.min(least, now - last);
        last = now;
        steps++;
      }
    }
    return least / 1e9;
  }
}
