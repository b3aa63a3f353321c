package gcl.global;

import static java.lang.Double.longBitsToDouble;

/** The loops that add one rank's values to a sum. */
final class Terms {
  /** A {@code long} is the sum of two doubles: these bits of it, and the rest. */
  private static final long LOW_BITS = 0xffff_ffffL;

  private Terms() {}

  static void add(Values values, ExactSum sum) {
    add(values, false, sum);
  }

  static void addMagnitudes(Values values, ExactSum sum) {
    add(values, true, sum);
  }

  /** The two may be one and the same, which gives squares. */
  static void addProducts(Values left, Values right, ExactSum sum) {
    for (int length = left.next(); length > 0; length = left.next()) {
      if (!right.equals(left)) {
        right.next();
      }
      if (left.areLongs() || right.areLongs()) {
        for (int n = 0; n < length; n++) {
          addProduct(left, right, n, sum);
        }
      } else {
        addProducts(left.batch, right.batch, length, sum);
      }
    }
  }

  private static void add(Values values, boolean magnitudes, ExactSum sum) {
    for (int length = values.next(); length > 0; length = values.next()) {
      if (values.areLongs()) {
        for (int n = 0; n < length; n++) {
          double sign = magnitudes && values.batch[n] < 0 ? -1 : 1;
          sum.add(sign * high(values, n));
          sum.add(sign * low(values, n));
        }
      } else {
        addDoubles(values.batch, length, magnitudes ? Long.MAX_VALUE : -1, sum);
      }
    }
  }

  private static void addDoubles(long[] bits, int length, long mask, ExactSum sum) {
    for (int n = 0; n < length; n++) {
      sum.add(longBitsToDouble(bits[n] & mask));
    }
  }

  private static void addProducts(long[] left, long[] right, int length, ExactSum sum) {
    for (int n = 0; n < length; n++) {
      sum.addProduct(longBitsToDouble(left[n]), longBitsToDouble(right[n]));
    }
  }

  private static void addProduct(Values left, Values right, int n, ExactSum sum) {
    double a = rounded(left, n);
    double b = rounded(right, n);
    if (a == 0 || b == 0 || !Double.isFinite(a) || !Double.isFinite(b)) {
      sum.add(a * b); // the halves' own zeros and signs would spoil it
    } else {
      sum.addProduct(high(left, n), high(right, n));
      sum.addProduct(high(left, n), low(right, n));
      sum.addProduct(low(left, n), high(right, n));
      sum.addProduct(low(left, n), low(right, n));
    }
  }

  private static double rounded(Values values, int n) {
    return values.areLongs() ? (double) values.batch[n] : longBitsToDouble(values.batch[n]);
  }

  private static double high(Values values, int n) {
    return values.areLongs() ? (double) (values.batch[n] & ~LOW_BITS) : rounded(values, n);
  }

  private static double low(Values values, int n) {
    return values.areLongs() ? (double) (values.batch[n] & LOW_BITS) : 0;
  }
}
