package gcl.stencil.internal.analysis;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Index;
import java.util.function.IntBinaryOperator;

/** Arithmetic on halos and boxes. */
public final class Extents {
  private Extents() {}

  /** Returns the wider of two halos on each side. */
  public static Halo max(Halo a, Halo b) {
    return combine(a, b, Math::max);
  }

  public static Halo sum(Halo a, Halo b) {
    return combine(a, b, Integer::sum);
  }

  /** Returns whether a halo is at least as wide as another on every side. */
  public static boolean covers(Halo wide, Halo narrow) {
    return max(wide, narrow).equals(wide);
  }

  /** Returns the wider of a halo's two sides along an axis. */
  public static int width(Halo halo, Axis axis) {
    return Math.max(halo.minus(axis), halo.plus(axis));
  }

  /** Returns how far a cell is from the loop's own, along the axes where that is a constant. */
  public static Halo offsets(Cell cell) {
    Halo offsets = Halo.NONE;
    for (Axis axis : cell.axes()) {
      Index index = cell.index(axis);
      if (index.isTranslation(axis)) {
        offsets =
            offsets.with(
                axis,
                Math.clamp(-index.offset(), 0, 1 << 24),
                Math.clamp(index.offset(), 0, 1 << 24));
      }
    }
    return offsets;
  }

  /** Returns the smallest box that holds both. */
  public static Box hull(Box a, Box b) {
    Box hull = a;
    for (Axis axis : Axis.values()) {
      hull =
          hull.with(
              axis, Math.min(a.begin(axis), b.begin(axis)), Math.max(a.end(axis), b.end(axis)));
    }
    return hull;
  }

  private static Halo combine(Halo a, Halo b, IntBinaryOperator operator) {
    Halo result = a;
    for (Axis axis : Axis.values()) {
      result =
          result.with(
              axis,
              operator.applyAsInt(a.minus(axis), b.minus(axis)),
              operator.applyAsInt(a.plus(axis), b.plus(axis)));
    }
    return result;
  }
}
