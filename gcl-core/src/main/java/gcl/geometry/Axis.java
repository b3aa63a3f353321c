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

  /** Returns whichever of three values belongs to this axis. */
  public int pick(int x, int y, int z) {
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
