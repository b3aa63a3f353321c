package gcl.window;

import gcl.error.CommunicationException;
import gcl.internal.runtime.RankContext;
import gcl.internal.settings.Setting;
import java.util.function.BooleanSupplier;

/**
 * Waits for a thread that is in the middle of a copy, a sum or a swap. That thread needs no call
 * from the program, so this is no stall for a deadlock watch to hear of, and any thread may wait
 * like this.
 */
final class Spin {
  private static final long SPIN_NANOS = 20_000;

  private Spin() {}

  /** Returns once {@code done}, or throws at the rank's time-out. */
  @SuppressWarnings("ThreadPriorityCheck") // yielding is for speed alone
  static void until(BooleanSupplier done, RankContext self, String awaited) {
    long since = System.nanoTime();
    while (!done.getAsBoolean()) {
      long waited = System.nanoTime() - since;
      if (waited < SPIN_NANOS) {
        Thread.onSpinWait();
      } else if (waited < self.settings().get(Setting.TIMEOUT).toNanos()) {
        Thread.yield();
      } else {
        throw new CommunicationException(
            "rank %d waited %.1f s for %s; check whether a process of this host is stopped"
                .formatted(self.transport().wire().rank(), waited / 1e9, awaited));
      }
    }
  }
}
