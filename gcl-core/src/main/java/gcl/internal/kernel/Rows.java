package gcl.internal.kernel;

/**
 * Which rows one side of a {@link Move} visits.
 *
 * @param indices the nth row of the move is row {@code indices[first + n]} of its walk; with none,
 *     it is row {@code n}
 */
@SuppressWarnings("ArrayRecordComponent") // walked at every step, and never compared
public record Rows(Access access, int[] indices, int first) {
  private static final int[] NONE = {};

  /** Returns one row after another. */
  public static Rows inOrder(Access access) {
    return new Rows(access, NONE, 0);
  }

  /** Returns whether a list picks the rows. */
  public boolean listed() {
    return indices.length > 0;
  }
}
