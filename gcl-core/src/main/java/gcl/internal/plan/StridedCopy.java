package gcl.internal.plan;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A copy in the one form that kernels take: planes of rows of adjacent values. Both views have just
 * those two loops, with the same counts.
 */
public record StridedCopy(StridedView from, StridedView to) {
  /** Returns the copies that take the nth value of one view to the nth of a like one. */
  public static List<StridedCopy> between(StridedView from, StridedView to) {
    if (from.list() != null || to.list() != null) {
      return List.of(new StridedCopy(from, to));
    }
    if (from.hasDenseRows() && to.hasDenseRows()) {
      return List.of(new StridedCopy(from.byRows(), to.byRows()));
    }
    return byCells(from, to);
  }

  /** Returns such copies in which each cell is a row of its own. Neither view has a list. */
  public static List<StridedCopy> byCells(StridedView source, StridedView target) {
    StridedView from = source.withoutSingleTurns();
    StridedView to = target.withoutSingleTurns();
    // Going along the target's memory writes whole cache lines.
    boolean transposed = to.count(1) > 1 && Math.abs(to.stride(1)) < Math.abs(to.stride(0));
    return IntStream.range(0, from.count(2))
        .mapToObj(
            plane -> new StridedCopy(from.plane(plane, transposed), to.plane(plane, transposed)))
        .toList();
  }

  /** Returns the number of values in a row. */
  public long width() {
    return from.width();
  }

  /** Returns the number of rows in a plane. */
  public int rows() {
    return from.count(0);
  }

  /** Returns the number of planes. */
  public int planes() {
    return from.count(1);
  }
}
