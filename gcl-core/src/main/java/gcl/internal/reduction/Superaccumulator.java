package gcl.internal.reduction;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.kernel.Raw;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * A sum that is never rounded until it is read. Its results are those that {@link
 * gcl.global.ExactSum} describes. A <em>run</em> is the address of some doubles.
 */
public final class Superaccumulator {
  /** The length of a sum as it travels: its digits, and four counts of what they cannot say. */
  public static final int WORDS = Digits.COUNT + 4;

  private static final int PLUS_INFINITIES = Digits.COUNT;
  private static final int MINUS_INFINITIES = Digits.COUNT + 1;
  private static final int NEGATIVE_ZEROS = Digits.COUNT + 2;
  private static final int OTHER_TERMS = Digits.COUNT + 3;

  private static final long NEGATIVE_ZERO = Long.MIN_VALUE;
  private static final ThreadLocal<Superaccumulator> SCRATCH =
      ThreadLocal.withInitial(Superaccumulator::new);

  private final long[] words = new long[WORDS];
  private final Bins bins = new Bins(words);

  /** Whether a term was not -0.0. */
  private boolean hasOtherTerms;

  /** Starts a sum of no terms. */
  public Superaccumulator() {}

  /** Adds a term. */
  public void add(double term) {
    long bits = Double.doubleToRawLongBits(term);
    if (!hasOtherTerms) {
      note(bits == NEGATIVE_ZERO);
    }
    bins.add(bits);
  }

  /** Adds all terms of another sum, which keeps them. */
  public void add(Superaccumulator other) {
    settle();
    other.settle();
    addWords(other.words, 0);
  }

  /** Adds {@code a * b} without rounding it, even if no {@code double} is that large or small. */
  public void addProduct(double a, double b) {
    long left = Double.doubleToRawLongBits(a);
    long right = Double.doubleToRawLongBits(b);
    if (!hasOtherTerms) {
      noteProduct(left, right);
    }
    bins.addProduct(left, right);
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

  /** Returns the value of each sum over all ranks. The sums stay as they are. Collective. */
  public static double[] allReduce(Communicator communicator, Superaccumulator... terms) {
    long[] words = new long[Math.multiplyExact(terms.length, WORDS)];
    for (int n = 0; n < terms.length; n++) {
      terms[n].copyWords(words, n * WORDS);
    }
    communicator.allReduce(Span.of(words), Reduction.SUM);
    double[] sums = new double[terms.length];
    for (int n = 0; n < terms.length; n++) {
      Superaccumulator sum = scratch();
      sum.addWords(words, n * WORDS);
      sums[n] = sum.value();
    }
    return sums;
  }

  /** Returns this thread's own sum, cleared. */
  public static Superaccumulator scratch() {
    Superaccumulator sum = SCRATCH.get();
    sum.clear();
    return sum;
  }

  /** Adds a run, with just the bits of each that are in the mask. */
  public void addAll(long run, int length, long mask) {
    for (int n = 0; n < length && !hasOtherTerms; n++) {
      note((Raw.word(run, n) & mask) == NEGATIVE_ZERO);
    }
    bins.add(run, length, mask);
  }

  /** Adds the products of two runs. */
  public void addProducts(long left, long right, int length) {
    for (int n = 0; n < length && !hasOtherTerms; n++) {
      noteProduct(Raw.word(left, n), Raw.word(right, n));
    }
    bins.addProducts(left, right, length);
  }

  /** Returns the {@code double} nearest to the square root of a sum of squares. */
  public double root() {
    settle();
    return isFinite() ? Digits.roundRoot(Digits.units(words)) : notFinite();
  }

  /** Returns a sum of whole numbers. */
  public BigInteger whole() {
    settle();
    return Digits.units(words).shiftLeft(Digits.UNIT);
  }

  /** Writes {@link #WORDS} words. Those of several sums may be added, word by word. */
  public void copyWords(long[] into, int at) {
    settle();
    System.arraycopy(words, 0, into, at, WORDS);
  }

  /** Adds the sum that {@link #copyWords} wrote. */
  public void addWords(long[] from, int at) {
    for (int n = 0; n < WORDS; n++) {
      words[n] += from[at + n];
    }
    for (int flag = Digits.COUNT; flag < WORDS; flag++) {
      words[flag] = Math.min(words[flag], 1);
    }
    hasOtherTerms = words[OTHER_TERMS] > 0;
  }

  /** Empties the bins into the words. A NaN counts as both infinities. */
  private void settle() {
    double rest = bins.drain();
    words[PLUS_INFINITIES] |= rest <= 0 ? 0 : 1;
    words[MINUS_INFINITIES] |= rest >= 0 ? 0 : 1;
    Digits.carry(words);
  }

  private void noteProduct(long left, long right) {
    note((left ^ right) < 0 && (left << 1 == 0 || right << 1 == 0));
  }

  private void note(boolean negativeZero) {
    words[negativeZero ? NEGATIVE_ZEROS : OTHER_TERMS] = 1;
    hasOtherTerms = !negativeZero;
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
