package gcl.internal.kernel;

/**
 * Where the rows of one side of a {@link Move} begin, in bytes.
 *
 * @param start the first row
 * @param row from a row to the next
 * @param plane from a plane to the next
 * @param twin from a row to its twin, or 0
 */
public record Walk(long start, long row, long plane, long twin) {
  boolean sameSteps(Walk other) {
    return row == other.row && plane == other.plane;
  }

  boolean inWholeWords() {
    return (start | row | plane | twin) % Long.BYTES == 0;
  }

  Walk twinnedWith(Walk other) {
    return new Walk(start, row, plane, other.start - start);
  }
}
