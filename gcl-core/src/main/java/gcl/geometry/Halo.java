package gcl.geometry;

/**
 * The width of a halo: the number of ghost lines on each side of each axis.
 *
 * @param xMinus lines below in x
 * @param xPlus lines above in x
 * @param yMinus lines below in y
 * @param yPlus lines above in y
 * @param zMinus lines below in z
 * @param zPlus lines above in z
 */
public record Halo(int xMinus, int xPlus, int yMinus, int yPlus, int zMinus, int zPlus) {
  /** No lines anywhere. */
  public static final Halo NONE = of(0);

  /** With the limit on a grid's size, this keeps every index within an {@code int}. */
  static final int WIDEST = 1 << 24;

  /** Refuses a negative width, or one over 2<sup>24</sup>. */
  public Halo {
    for (int width : new int[] {xMinus, xPlus, yMinus, yPlus, zMinus, zPlus}) {
      if (width < 0 || width > WIDEST) {
        throw new IllegalArgumentException(
            "a width of %d lines is impossible; give 0 to %d".formatted(width, WIDEST));
      }
    }
  }

  /** Returns the same width everywhere. */
  public static Halo of(int width) {
    return of(width, width, width);
  }

  /** Returns a width for each axis, the same on both of its sides. */
  public static Halo of(int x, int y, int z) {
    return new Halo(x, x, y, y, z, z);
  }

  /** Returns the lines below the owned cells. */
  public int minus(Axis axis) {
    return axis.pick(xMinus, yMinus, zMinus);
  }

  /** Returns the lines above the owned cells. */
  public int plus(Axis axis) {
    return axis.pick(xPlus, yPlus, zPlus);
  }

  /** Returns this halo with other widths along one axis. */
  public Halo with(Axis axis, int minus, int plus) {
    return switch (axis) {
      case X -> new Halo(minus, plus, yMinus, yPlus, zMinus, zPlus);
      case Y -> new Halo(xMinus, xPlus, minus, plus, zMinus, zPlus);
      case Z -> new Halo(xMinus, xPlus, yMinus, yPlus, minus, plus);
    };
  }

  /** Returns the widths by axis, such as {@code (3, 0/2, 0)} where the sides of y differ. */
  @Override
  public String toString() {
    return "(" + sides(Axis.X) + ", " + sides(Axis.Y) + ", " + sides(Axis.Z) + ")";
  }

  private String sides(Axis axis) {
    return minus(axis) == plus(axis) ? "" + minus(axis) : minus(axis) + "/" + plus(axis);
  }
}
