package gcl.internal.topology;

import gcl.geometry.Axis;
import java.util.List;

/** One of the two ways along an axis. */
public record Direction(Axis axis, boolean descending) {
  /** Returns the ways up these axes. */
  public static List<Direction> ascending(List<Axis> axes) {
    return axes.stream().map(axis -> new Direction(axis, false)).toList();
  }
}
