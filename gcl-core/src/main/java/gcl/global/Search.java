package gcl.global;

import gcl.internal.kernel.Raw;
import gcl.internal.reduction.Goal;
import gcl.internal.spi.DeviceReducer.Extreme;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One rank's search of values on the host for the greatest key, as {@link Goal} describes it. */
final class Search {
  private static final long INFINITY = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

  private final long flip;
  private final boolean magnitudes;
  private final @Nullable LongUnaryOperator ids;

  // The best so far.
  private long key = Long.MIN_VALUE;
  private double value;
  private long place = -1;

  /** Whether a later value may be as good. */
  boolean tied;

  /**
   * Walks the values, or those up to the run in which it meets a key of {@code enough}.
   *
   * @param ids gives the id of a place. With it, all values are walked and the least id wins a tie
   */
  Search(Goal goal, Values values, long enough, @Nullable LongUnaryOperator ids) {
    this.ids = ids;
    flip = goal == Goal.LEAST ? -1 : 0;
    magnitudes = goal == Goal.GREATEST_MAGNITUDE;
    long seen = 0;
    while (values.ready() > 0 && (seen == 0 || key < enough || ids != null)) {
      int length = values.ready();
      scan(values.take(length), values.areLongs(), length, seen);
      seen += length;
    }
    tied |= key >= enough;
  }

  Extreme winner() {
    return new Extreme(key, value, place);
  }

  private void scan(long run, boolean longs, int length, long seen) {
    for (int n = 0; n < length; n++) {
      long word = Raw.word(run, n);
      long next = longs ? keyOfLong(word) : keyOfDouble(word);
      if (next >= key) {
        tied = next == key && place >= 0;
        if (!tied || (ids != null && ids.applyAsLong(seen + n) < ids.applyAsLong(place))) {
          key = next;
          value = longs ? (double) word : Double.longBitsToDouble(word);
          place = seen + n;
        }
      }
    }
  }

  /** The least {@code long} has no positive twin, so magnitudes are compared without a sign. */
  private long keyOfLong(long number) {
    return magnitudes ? (number < 0 ? -number : number) + Long.MIN_VALUE : number ^ flip;
  }

  private long keyOfDouble(long bits) {
    long magnitude = bits & Long.MAX_VALUE;
    if (magnitude > INFINITY) {
      return Long.MAX_VALUE;
    }
    return magnitudes ? magnitude : magnitude ^ (bits >> 63) ^ flip;
  }
}
