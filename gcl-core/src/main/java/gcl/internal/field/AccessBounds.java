package gcl.internal.field;

import gcl.geometry.Axis;
import gcl.geometry.Box;

/**
 * The box that a field's accessors check their indices against. A closed field has an empty one and
 * a field in an open exchange a smaller one, so those checks cost nothing beyond that of the
 * indices.
 *
 * <p>Each axis is one word, with its first index in the high half and its length in the low. So a
 * thread that races with a change sees whole ranges, and stays inside the field.
 */
public record AccessBounds(long x, long y, long z) {
  static final AccessBounds NONE = new AccessBounds(0, 0, 0);

  static AccessBounds of(Box box) {
    return new AccessBounds(range(box, Axis.X), range(box, Axis.Y), range(box, Axis.Z));
  }

  /** Returns the indices that two words both take. */
  public static long intersect(long one, long other) {
    int begin = (int) Math.max(one >> Integer.SIZE, other >> Integer.SIZE);
    int end =
        (int) Math.min((one >> Integer.SIZE) + (int) one, (other >> Integer.SIZE) + (int) other);
    return (long) begin << Integer.SIZE | Math.max(0, end - begin);
  }

  boolean contains(int i, int j, int k) {
    return contains(x, i) && contains(y, j) && contains(z, k);
  }

  private static boolean contains(long range, int index) {
    long offset = index - (range >> Integer.SIZE);
    return offset >= 0 && offset < (int) range;
  }

  private static long range(Box box, Axis axis) {
    return (long) box.begin(axis) << Integer.SIZE | box.size(axis);
  }
}
