package gcl.programs.bench;

/**
 * Tells whether two programs have the same bits in the same places. It is a sum, so the order of
 * the cells and the split over ranks do not matter. Its twin is {@code checksum.h}.
 */
public final class Checksum {
  /** The name under which a C program prints it, beside its times. */
  public static final String NAME = "checksum";

  private Checksum() {}

  /** Returns what a value at an index adds to the sum. */
  public static long term(double value, long index) {
    long bits = Double.doubleToRawLongBits(value);
    return (bits ^ (bits >>> 32)) * (2 * index + 1) * 0x9e3779b97f4a7c15L;
  }

  /** Returns the leading 53 bits of a sum of terms, which a double holds exactly. */
  public static double of(long sum) {
    return (double) (sum >>> 11);
  }
}
