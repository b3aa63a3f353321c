package gcl.internal.transport;

import gcl.error.CommunicationException;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.time.Duration;
import java.util.Locale;

/** When one rank's waits print a warning, and when they give up. */
public final class WaitTimeout {
  private final int rank;
  private final long timeoutNanos;
  private volatile long warningNanos;

  /** Follows the settings, but gives every wait at least {@code shortest}. */
  public WaitTimeout(int rank, Settings settings, Duration shortest) {
    this(
        rank,
        Math.max(settings.get(Setting.TIMEOUT).toNanos(), shortest.toNanos()),
        settings.get(Setting.WARN_AFTER).toNanos());
  }

  private WaitTimeout(int rank, long timeoutNanos, long warningNanos) {
    this.rank = rank;
    this.timeoutNanos = timeoutNanos;
    this.warningNanos = warningNanos;
  }

  /** Returns one that only warns, for a rank that has done its part while others work on. */
  public WaitTimeout withoutTimeout() {
    return new WaitTimeout(rank, Long.MAX_VALUE, warningNanos);
  }

  /** Returns whether a wait that has seen no progress for so long should {@link #complain}. */
  public boolean isOverdue(long waitedNanos) {
    return waitedNanos > Math.min(warningNanos, timeoutNanos);
  }

  /**
   * Prints a warning, or throws at the time-out. The next warning takes twice as long, in whichever
   * wait, so that a job with a slow phase does not fill its log.
   *
   * @param awaited completes "rank 2 waits for ..."
   */
  public void complain(long waitedNanos, String awaited) {
    String time = String.format(Locale.ROOT, "%.1f s", waitedNanos / 1e9);
    if (waitedNanos > timeoutNanos) {
      throw new CommunicationException(
          ("rank %d waited %s for %s; check that all ranks make the same calls in the same order,"
                  + " or if a rank is merely slow, raise GCL_TIMEOUT")
              .formatted(rank, time, awaited));
    }
    warningNanos = 2 * waitedNanos;
    // In one piece, as other ranks are saying the same.
    System.err.print(
        "gcl: rank %d has waited %s for %s, and goes on waiting%n".formatted(rank, time, awaited));
  }
}
