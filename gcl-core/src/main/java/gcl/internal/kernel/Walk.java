package gcl.internal.kernel;

import gcl.internal.plan.StridedView;
import gcl.memory.ScalarType;

/**
 * Where the rows of one side of a {@link Move} begin, in bytes. Any distance may be negative.
 *
 * @param start the first row
 * @param row from a row to the next
 * @param plane from a plane to the next
 * @param twin from a row to its twin, or 0
 */
public record Walk(long start, long row, long plane, long twin) {
  /** Returns the walk of a view of rows and planes, whose values begin so many bytes in. */
  public static Walk of(StridedView view, ScalarType type, long offset) {
    long value = type.bytes();
    return new Walk(
        offset + view.start() * value, view.stride(0) * value, view.stride(1) * value, 0);
  }

  boolean sameSteps(Walk other) {
    return row == other.row && plane == other.plane;
  }

  boolean inWholeWords() {
    return (start | row | plane | twin) % Long.BYTES == 0;
  }

  Walk fromRow(int first) {
    return new Walk(start + first * row, row, plane, twin);
  }

  Walk transposed() {
    return new Walk(start, plane, row, twin);
  }

  Walk twinnedWith(Walk other) {
    return new Walk(start, row, plane, other.start - start);
  }
}
