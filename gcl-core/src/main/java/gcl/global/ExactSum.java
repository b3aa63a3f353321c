package gcl.global;

import gcl.internal.reduction.Superaccumulator;

/**
 * A sum of a solver's own terms that is never rounded until it is read, so their order does not
 * matter. {@link Global#sum(gcl.comm.Communicator, ExactSum)} adds those of all ranks.
 *
 * <p>The result is infinite only if a term is, or if the exact sum is too large for a {@code
 * double}. As in a serial sum, a NaN or infinities of both signs give NaN, and terms that are all
 * -0.0 give -0.0. No terms give 0.0.
 *
 * <p>A sum takes 67 KB, so {@link #clear} one rather than make one for each step. It is not
 * thread-safe: give each thread its own, and {@linkplain #add(ExactSum) add} them.
 */
public final class ExactSum {
  final Superaccumulator terms = new Superaccumulator();

  /** Starts a sum of no terms. */
  public ExactSum() {}

  /** Adds a term. */
  public void add(double term) {
    terms.add(term);
  }

  /** Adds all terms of another sum, which keeps them. */
  public void add(ExactSum other) {
    terms.add(other.terms);
  }

  /** Adds {@code a * b} without rounding it, even if no {@code double} is that large or small. */
  public void addProduct(double a, double b) {
    terms.addProduct(a, b);
  }

  /** Returns the {@code double} nearest to the sum of this rank's terms. More may be added. */
  public double value() {
    return terms.value();
  }

  /** Takes away all terms. */
  public void clear() {
    terms.clear();
  }

  /** Returns the {@link #value} as text. */
  @Override
  public String toString() {
    return Double.toString(value());
  }
}
