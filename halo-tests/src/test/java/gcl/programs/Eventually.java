package gcl.programs;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Waits for what a job clears away some time after it has ended. */
public final class Eventually {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final Duration PAUSE = Duration.ofMillis(10);

  /** A look at something that changes. */
  public interface Reading<T, E extends Throwable> {
    T get() throws E;
  }

  private Eventually() {}

  /** Returns the first reading that has settled or, when time is up, the last. */
  public static <T, E extends Throwable> T read(Reading<T, E> reading, Predicate<T> settled)
      throws E {
    long since = System.nanoTime();
    T value = reading.get();
    while (!settled.test(value) && System.nanoTime() - since < PATIENCE.toNanos()) {
      LockSupport.parkNanos(PAUSE.toNanos());
      value = reading.get();
    }
    return value;
  }
}
