package gcl.launch.start;

import java.util.List;
import java.util.Locale;

/**
 * Sizes the JVMs that share a host. By itself each would take a quarter of the memory and a
 * collector thread for every core. {@code bin/gcl} does the same sums under a user's own launcher.
 */
final class FairShare {
  /** Fields lie outside the heaps, so the heaps together get only half of the host. */
  private static final int HUNDREDTHS_OF_A_PERCENT = 5000;

  private FairShare() {}

  static List<String> flags(int ranksOnHost, int cores) {
    if (ranksOnHost < 2) {
      return List.of();
    }
    int share = Math.max(1, HUNDREDTHS_OF_A_PERCENT / ranksOnHost);
    return List.of(
        String.format(Locale.ROOT, "-XX:MaxRAMPercentage=%d.%02d", share / 100, share % 100),
        "-XX:ParallelGCThreads=" + Math.max(1, cores / ranksOnHost));
  }
}
