package gcl.global;

import static gcl.internal.kernel.Raw.word;
import static java.lang.Double.longBitsToDouble;

import gcl.internal.reduction.Superaccumulator;

/** Adds one rank's values to a sum. */
final class Terms {
  /** A {@code long} is the sum of two doubles: these bits of it, and the rest. */
  private static final long LOW_BITS = 0xffff_ffffL;

  private Terms() {}

  /** The two may be one and the same, which gives squares. */
  static void addProducts(Values left, Values right, Superaccumulator sum) {
    while (left.ready() > 0) {
      int length = Math.min(left.ready(), right.ready());
      long a = left.take(length);
      long b = right.equals(left) ? a : right.take(length);
      if (left.areLongs() || right.areLongs()) {
        for (int n = 0; n < length; n++) {
          addProduct(Halves.of(left, word(a, n)), Halves.of(right, word(b, n)), sum);
        }
      } else {
        sum.addProducts(a, b, length);
      }
    }
  }

  static void add(Values values, boolean magnitudes, Superaccumulator sum) {
    for (int length = values.ready(); length > 0; length = values.ready()) {
      long run = values.take(length);
      if (values.areLongs()) {
        for (int n = 0; n < length; n++) {
          Halves value = Halves.of(values, word(run, n));
          double sign = magnitudes && value.high() < 0 ? -1 : 1;
          sum.add(sign * value.high());
          sum.add(sign * value.low());
        }
      } else {
        sum.addAll(run, length, magnitudes ? Long.MAX_VALUE : -1);
      }
    }
  }

  private static void addProduct(Halves a, Halves b, Superaccumulator sum) {
    double x = a.high() + a.low();
    double y = b.high() + b.low();
    if (x == 0 || y == 0 || !Double.isFinite(x) || !Double.isFinite(y)) {
      sum.add(x * y); // the halves' own zeros and signs would spoil it
    } else {
      sum.addProduct(a.high(), b.high());
      sum.addProduct(a.high(), b.low());
      sum.addProduct(a.low(), b.high());
      sum.addProduct(a.low(), b.low());
    }
  }

  /** Two doubles whose exact sum is a value. Adding -0.0 changes no double, not even a zero. */
  private record Halves(double high, double low) {
    static Halves of(Values values, long word) {
      return values.areLongs()
          ? new Halves((double) (word & ~LOW_BITS), (double) (word & LOW_BITS))
          : new Halves(longBitsToDouble(word), -0.0);
    }
  }
}
