package gcl.programs.check;

import java.util.Random;

/** Random choices, and numbers that look random but follow from a position. */
final class Randoms {
  private Randoms() {}

  @SafeVarargs
  static <T> T pick(Random random, T... options) {
    return options[random.nextInt(options.length)];
  }

  /** Spreads a change in any bit over most of the others. */
  static long mix(long value) {
    long spread = (value + 1) * 0x9E3779B97F4A7C15L;
    return spread ^ (spread >>> 29);
  }
}
