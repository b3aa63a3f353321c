package gcl.io;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * A window: the indices that are read of one dimension, from {@code begin} up to {@code end}. They
 * may lie beyond the dimension's ends if it has a period.
 *
 * @param period the number of points round the circle, or 0 if the dimension does not go round
 */
record IndexRange(long begin, long end, boolean isReversed, long period) {
  /** Cells from {@code begin} up to {@code end}, whose indices in the file rise or fall by one. */
  record Run(int begin, int end, long firstIndex) {}

  static IndexRange of(long begin, long end) {
    return new IndexRange(begin, end, /* isReversed= */ false, 0);
  }

  long length() {
    return end - begin;
  }

  IndexRange reversed() {
    return new IndexRange(begin, end, !isReversed, period);
  }

  IndexRange withPeriod(long points) {
    return new IndexRange(begin, end, isReversed, points);
  }

  /** Returns the file's index for a cell, which for a ghost lies outside the window. */
  long index(long cell, long dimensionLength) {
    long index = isReversed ? end - 1 - cell : begin + cell;
    boolean inside = index >= 0 && index < dimensionLength;
    return inside || period == 0 ? index : Math.floorMod(index, period);
  }

  /** Cuts cells into as few runs as there can be, given each one's index. */
  List<Run> runs(int firstCell, int endCell, IntToLongFunction index) {
    List<Run> runs = new ArrayList<>();
    int step = isReversed ? -1 : 1;
    for (int first = firstCell; first < endCell; first = runs.getLast().end) {
      long firstIndex = index.applyAsLong(first);
      int next = first + 1;
      while (next < endCell
          && index.applyAsLong(next) == firstIndex + (long) step * (next - first)) {
        next++;
      }
      runs.add(new Run(first, next, firstIndex));
    }
    return runs;
  }

  @Override
  public String toString() {
    return "%d up to %d%s".formatted(begin, end, isReversed ? " reversed" : "");
  }
}
