package gcl.programs.md;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * A function tabulated at even steps from 0, and read as CoMD reads it: the value from a parabola
 * through three points, the slope from a line between two central differences. Beyond its ends the
 * end values repeat, unless it is {@link #extrapolated}. It is read at no x below 0.
 */
final class Table {
  /** Point i is at i + 1, with one repeat before the first and three after the last. */
  private final double[] padded;

  private final int size;
  private final double spacing;
  private final double perSpacing;

  Table(double[] values, double spacing) {
    this.size = values.length;
    this.spacing = spacing;
    this.perSpacing = 1 / spacing;
    this.padded = new double[size + 4];
    padded[0] = values[0];
    System.arraycopy(values, 0, padded, 1, size);
    Arrays.fill(padded, size + 1, size + 4, values[size - 1]);
  }

  /** Tabulates a function at {@code size} points from 0 to {@code end}. */
  static Table of(DoubleUnaryOperator function, int size, double end) {
    double spacing = end / (size - 1);
    var values = new double[size];
    Arrays.setAll(values, i -> function.applyAsDouble(i * spacing));
    return new Table(values, spacing);
  }

  /** Returns this function, continued beyond its last point along its last interval's slope. */
  Table extrapolated() {
    var table = new Table(Arrays.copyOfRange(padded, 1, size + 1), spacing);
    for (int beyond = 1; size + beyond < padded.length; beyond++) {
      table.padded[size + beyond] = padded[size] + beyond * (padded[size] - padded[size - 1]);
    }
    return table;
  }

  int size() {
    return size;
  }

  double spacing() {
    return spacing;
  }

  /** Returns a copy of the points from -1 to {@code size() + 2}, all that a look-up can reach. */
  double[] padded() {
    return padded.clone();
  }

  double value(double x) {
    double place = x * perSpacing;
    int i = Math.min((int) place, size);
    double f = place - i;
    double before = padded[i];
    double here = padded[i + 1];
    double after = padded[i + 2];
    return here + 0.5 * f * (after - before + f * (after + before - 2 * here));
  }

  double slope(double x) {
    double place = x * perSpacing;
    int i = Math.min((int) place, size);
    double g1 = padded[i + 2] - padded[i];
    double g2 = padded[i + 3] - padded[i + 1];
    return (g1 + (place - i) * (g2 - g1)) * 0.5 * perSpacing;
  }

  int fingerprint() {
    return 31 * Arrays.hashCode(padded) + Double.hashCode(spacing);
  }
}
