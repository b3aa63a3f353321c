package gcl.stencil.random;

import java.util.Arrays;
import java.util.List;

/** What a generated class inherits: numbers and tables that change, and types for its bodies. */
public abstract class Program {
  /** How far below index 0 a table reaches. */
  static final int TABLE_MARGIN = 2;

  private static final int TABLE_LENGTH = 80;

  protected double dt;
  protected float gain;
  protected long big;
  protected int small;
  protected final double[] weights = new double[3];
  protected double[] doubles = new double[TABLE_LENGTH];
  protected final float[] floats = new float[TABLE_LENGTH];
  protected final long[] longs = new long[TABLE_LENGTH];
  protected final int[] ints = new int[TABLE_LENGTH];
  protected final byte[] bytes = new byte[TABLE_LENGTH];
  protected final double[][] plane = new double[TABLE_LENGTH][TABLE_LENGTH];

  /** With {@link #shift}, this shapes the code. */
  protected boolean flag;

  /** -1, 0 or 1. */
  protected int shift;

  /** A value that a body makes and passes around. */
  public record Pair(double a, float b) {
    public Pair plus(Pair other) {
      return new Pair(a + other.a, b + other.b);
    }

    public double cross() {
      return a * b - a;
    }
  }

  /** An object that a body makes and changes. */
  public static final class Tally {
    private double total;
    private int count;

    public void add(double term) {
      total += term;
      count++;
    }

    public double mean() {
      return count == 0 ? 0 : total / count;
    }
  }

  /** Returns the lambdas: each is a {@code Stencil.Body} or a {@code Stencil.Expression}. */
  protected abstract List<Object> bodies();

  /** Keeps a long sequence from ending in nothing but NaN. */
  protected static double tame(double value, double otherwise) {
    return Math.abs(value) < 1e3 ? value : otherwise;
  }

  /** Gives all numbers and tables new values, and replaces some of the arrays. */
  final void change(long seed) {
    Dice dice = new Dice(seed);
    dt = dice.real();
    gain = (float) dice.real();
    big = (long) (dice.real() * 1e11);
    small = dice.between(-9, 9);
    flag = dice.percent(50);
    shift = dice.between(-1, 1);
    Arrays.setAll(weights, _ -> dice.real());
    doubles = new double[TABLE_LENGTH];
    plane[TABLE_MARGIN] = new double[TABLE_LENGTH];
    for (int n = 0; n < TABLE_LENGTH; n++) {
      doubles[n] = dice.real();
      floats[n] = (float) dice.real();
      longs[n] = dice.between(-99, 99);
      ints[n] = dice.between(-9, 9);
      bytes[n] = (byte) dice.between(-128, 127);
      Arrays.setAll(plane[n], _ -> dice.real());
    }
  }
}
