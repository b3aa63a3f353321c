package gcl.window;

import gcl.memory.ScalarType;

/** The factor of an accumulate, which also says whether the elements are real or complex. */
public final class Scale {
  /** Adds the source as it is, whatever its type. */
  public static final Scale ONE = of(1);

  final long whole;
  final double real;
  final double imaginary;
  final boolean complex;
  private final boolean isWhole;

  private Scale(long whole, boolean isWhole, double real, double imaginary, boolean complex) {
    this.whole = whole;
    this.isWhole = isWhole;
    this.real = real;
    this.imaginary = imaginary;
    this.complex = complex;
  }

  /** Returns a factor for any type. Integers wrap around. */
  public static Scale of(long factor) {
    return new Scale(factor, true, (double) factor, 0, false);
  }

  /** Returns a factor for floats or doubles. */
  public static Scale of(double factor) {
    return new Scale(0, false, factor, 0, false);
  }

  /** Returns a factor for complex numbers: pairs of floats or doubles, the real part first. */
  public static Scale complex(double real, double imaginary) {
    return new Scale(0, false, real, imaginary, true);
  }

  boolean suits(ScalarType type) {
    return type.isFloating() || (isWhole && (type == ScalarType.LONG || type == ScalarType.INT));
  }

  int elementBytes(ScalarType type) {
    return complex ? 2 * type.bytes() : type.bytes();
  }

  boolean isOne() {
    return real == 1 && imaginary == 0;
  }

  /** Returns a text such as {@code 2}, {@code 0.5} or {@code (0.0, 1.0)}. */
  @Override
  public String toString() {
    if (complex) {
      return "(" + real + ", " + imaginary + ")";
    }
    return isWhole ? Long.toString(whole) : Double.toString(real);
  }
}
