package gcl.window;

/** Counts through a region's repeats at one level and those outside it. */
final class StrideCounter {
  private final long[] counts;
  private final long[] strides;
  private final long[] digits;
  private final int innermost;
  private long shift;

  StrideCounter(Region region, int innermost) {
    this.counts = region.counts;
    this.strides = region.strides;
    this.digits = new long[counts.length];
    this.innermost = innermost;
  }

  /** Returns how far this repeat lies from the first. */
  long shift() {
    return shift;
  }

  /** Goes to the next repeat, and returns false if it is the first again. */
  boolean turn() {
    for (int level = innermost; level < counts.length; level++) {
      if (++digits[level] < counts[level]) {
        shift += strides[level];
        return true;
      }
      digits[level] = 0;
      shift -= (counts[level] - 1) * strides[level];
    }
    return false;
  }
}
