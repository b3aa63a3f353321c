package gcl.global;

/**
 * One rank's search for an extreme value. Each value gets a {@code long} key, such that the
 * greatest key wins and values of any type are compared exactly.
 */
final class Search {
  /** What is looked for. A NaN beats all else. */
  enum Goal {
    LEAST,
    GREATEST,
    GREATEST_MAGNITUDE
  }

  private static final long INFINITY = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

  private final long flip;
  private final boolean magnitudes;
  private long key = Long.MIN_VALUE;
  private double value;
  private long place = -1;
  private boolean tied;

  /** Walks the values, or those up to the batch in which it meets a key of {@code enough}. */
  Search(Goal goal, Values values, long enough) {
    flip = goal == Goal.LEAST ? -1 : 0;
    magnitudes = goal == Goal.GREATEST_MAGNITUDE;
    long seen = 0;
    for (int length = values.next(); length > 0; length = key < enough ? values.next() : 0) {
      scan(values.batch, values.areLongs(), length, seen);
      seen += length;
    }
    tied |= key >= enough;
  }

  /** Returns the winner's key. */
  long key() {
    return key;
  }

  /** Returns the winner. */
  double value() {
    return value;
  }

  /** Returns how many values came before the first winner, or -1 if there were none at all. */
  long place() {
    return place;
  }

  /** Returns whether a later value may be as good. */
  boolean tied() {
    return tied;
  }

  private void scan(long[] batch, boolean longs, int length, long seen) {
    for (int n = 0; n < length; n++) {
      long next = longs ? keyOfLong(batch[n]) : keyOfDouble(batch[n]);
      if (next >= key) {
        tied = next == key && place >= 0;
        if (!tied) {
          key = next;
          value = longs ? (double) batch[n] : Double.longBitsToDouble(batch[n]);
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
