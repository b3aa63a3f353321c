package gcl.global;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * A sum of a solver's own terms that is never rounded until it is read, so their order does not
 * matter. {@link Global#sum(gcl.comm.Communicator, ExactSum)} adds those of all ranks.
 *
 * <p>The result is infinite only if a term is, or if the exact sum is too large for a {@code
 * double}. As in a serial sum, a NaN or infinities of both signs give NaN, and terms that are all
 * -0.0 give -0.0. No terms give 0.0.
 *
 * <p>A sum takes 35 KB, so {@link #clear} one rather than make one for each step. It is not
 * thread-safe: give each thread its own, and {@linkplain #add(ExactSum) add} them.
 */
public final class ExactSum {
  /** The length of a sum as it travels: its digits, and four counts of what they cannot say. */
  static final int WORDS = Digits.COUNT + 4;

  private static final int PLUS_INFINITIES = Digits.COUNT;
  private static final int MINUS_INFINITIES = Digits.COUNT + 1;
  private static final int NEGATIVE_ZEROS = Digits.COUNT + 2;
  private static final int OTHER_TERMS = Digits.COUNT + 3;

  private static final int NOT_FINITE = 0x7ff;
  private static final int PRECISION = 53;

  /** A double is its significand times 2 to the power of its exponent field less this. */
  private static final int BIAS = 1075;

  private static final int BINS = 2 * NOT_FINITE + PRECISION;
  private static final long[] EMPTY_BINS = new long[BINS];
  private static final long FULL_BIN = 1L << 62;
  private static final int SPILLS_BETWEEN_CARRIES = 1 << 16;
  private static final ThreadLocal<ExactSum> SCRATCH = ThreadLocal.withInitial(ExactSum::new);

  /**
   * One integer for each power of two, so that a term costs one addition. A bin has room for 512
   * significands at least, and then spills into the digits.
   */
  private final long[] bins = new long[BINS];

  private final long[] words = new long[WORDS];
  private boolean hasOtherTerms;
  private int spills;

  /** Starts a sum of no terms. */
  public ExactSum() {}

  /** Adds a term. */
  public void add(double term) {
    long bits = Double.doubleToRawLongBits(term);
    if (!hasOtherTerms) {
      note(bits == Long.MIN_VALUE);
    }
    int exponent = exponent(bits);
    if (exponent == NOT_FINITE) {
      addNotFinite(term);
    } else {
      deposit(exponent - BIAS - Digits.UNIT, significand(bits, exponent));
    }
  }

  /** Adds all terms of another sum, which keeps them. */
  public void add(ExactSum other) {
    settle();
    other.settle();
    addWords(other.words, 0);
  }

  /** Adds {@code a * b} without rounding it, even if no {@code double} is that large or small. */
  public void addProduct(double a, double b) {
    long left = Double.doubleToRawLongBits(a);
    long right = Double.doubleToRawLongBits(b);
    if (!hasOtherTerms) {
      note((left ^ right) < 0 && (a == 0 || b == 0));
    }
    int leftExponent = exponent(left);
    int rightExponent = exponent(right);
    if (leftExponent == NOT_FINITE || rightExponent == NOT_FINITE) {
      addNotFinite(a * b);
    } else {
      long x = significand(left, leftExponent);
      long y = significand(right, rightExponent);
      long low = x * y;
      int bin = leftExponent + rightExponent - 2 * BIAS - Digits.UNIT;
      deposit(bin, low & ((1L << PRECISION) - 1));
      deposit(bin + PRECISION, (Math.multiplyHigh(x, y) << (64 - PRECISION)) | (low >>> PRECISION));
    }
  }

  /** Returns the {@code double} nearest to the sum of this rank's terms. More may be added. */
  public double value() {
    settle();
    if (!isFinite()) {
      return notFinite();
    }
    return words[NEGATIVE_ZEROS] > 0 && !hasOtherTerms ? -0.0 : Digits.round(Digits.units(words));
  }

  /** Takes away all terms. */
  public void clear() {
    settle();
    Arrays.fill(words, 0);
    hasOtherTerms = false;
  }

  /** Returns the {@link #value} as text. */
  @Override
  public String toString() {
    return Double.toString(value());
  }

  /** Returns this thread's own sum, cleared. */
  static ExactSum scratch() {
    ExactSum sum = SCRATCH.get();
    sum.clear();
    return sum;
  }

  /** Returns the {@code double} nearest to the square root of a sum of squares. */
  double root() {
    settle();
    return isFinite() ? Digits.roundRoot(Digits.units(words)) : notFinite();
  }

  /** Returns a sum of whole numbers. */
  BigInteger whole() {
    settle();
    return Digits.units(words).shiftLeft(Digits.UNIT);
  }

  /** Writes {@link #WORDS} words. Those of several sums may be added, word by word. */
  void copyWords(long[] into, int at) {
    settle();
    System.arraycopy(words, 0, into, at, WORDS);
  }

  /** Adds the sum that {@link #copyWords} wrote. */
  void addWords(long[] from, int at) {
    for (int n = 0; n < WORDS; n++) {
      words[n] += from[at + n];
    }
    for (int flag = Digits.COUNT; flag < WORDS; flag++) {
      words[flag] = Math.min(words[flag], 1);
    }
    hasOtherTerms = words[OTHER_TERMS] > 0;
  }

  /** Returns the exponent field, or for a subnormal that of the least normal number. */
  private static int exponent(long bits) {
    return Math.max((int) (bits >>> (PRECISION - 1)) & NOT_FINITE, 1);
  }

  /** Returns the signed significand. What is left of a normal exponent is its leading bit. */
  private static long significand(long bits, int exponent) {
    long magnitude = (bits & Long.MAX_VALUE) - ((long) (exponent - 1) << (PRECISION - 1));
    long sign = bits >> 63;
    return (magnitude ^ sign) - sign;
  }

  private void deposit(int bin, long value) {
    long sum = bins[bin] + value;
    bins[bin] = sum;
    if (sum + FULL_BIN < 0) { // too large wraps around
      spill(bin);
    }
  }

  private void spill(int bin) {
    Digits.add(words, bin, bins[bin]);
    bins[bin] = 0;
    if (++spills % SPILLS_BETWEEN_CARRIES == 0) {
      Digits.carry(words);
    }
  }

  /** Empties the bins into the digits. */
  private void settle() {
    int bin = 0;
    int skipped;
    while ((skipped = Arrays.mismatch(bins, bin, BINS, EMPTY_BINS, bin, BINS)) >= 0) {
      bin += skipped;
      spill(bin);
    }
    Digits.carry(words);
  }

  private void note(boolean negativeZero) {
    words[negativeZero ? NEGATIVE_ZEROS : OTHER_TERMS] = 1;
    hasOtherTerms = !negativeZero;
  }

  /** A NaN counts as both infinities. */
  private void addNotFinite(double term) {
    words[PLUS_INFINITIES] |= term < 0 ? 0 : 1;
    words[MINUS_INFINITIES] |= term > 0 ? 0 : 1;
  }

  private boolean isFinite() {
    return words[PLUS_INFINITIES] == 0 && words[MINUS_INFINITIES] == 0;
  }

  private double notFinite() {
    if (words[PLUS_INFINITIES] == 0) {
      return Double.NEGATIVE_INFINITY;
    }
    return words[MINUS_INFINITIES] == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
  }
}
