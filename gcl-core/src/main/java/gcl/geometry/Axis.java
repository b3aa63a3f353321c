package gcl.geometry;

import java.util.Locale;

/** An axis of a grid. A grid of one axis has X, and a grid of two has X and Y. */
public enum Axis {
  /** The first axis, indexed by {@code i}. */
  X,
  /** The second axis, indexed by {@code j}. */
  Y,
  /** The third axis, indexed by {@code k}. */
  Z;

  /** Returns 0 for x, 1 for y and 2 for z: the axis's place in a position or a list of sizes. */
  public int index() {
    return pick(0, 1, 2);
  }

  /** Returns whichever of three values belongs to this axis. */
  int pick(int x, int y, int z) {
    return switch (this) {
      case X -> x;
      case Y -> y;
      case Z -> z;
    };
  }

  /** Returns the name in lower case. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
