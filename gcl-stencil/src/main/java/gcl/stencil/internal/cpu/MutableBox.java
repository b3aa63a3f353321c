package gcl.stencil.internal.cpu;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import java.util.Arrays;

/**
 * A box that is changed in place, so that a step allocates nothing. It may end before it begins.
 */
public final class MutableBox {
  private final int[] begin = new int[3];
  private final int[] end = new int[3];

  public int begin(Axis axis) {
    return begin[axis.index()];
  }

  public int end(Axis axis) {
    return end[axis.index()];
  }

  public int size(Axis axis) {
    return Math.max(0, end(axis) - begin(axis));
  }

  public long cells() {
    return (long) size(X) * size(Y) * size(Z);
  }

  public boolean isEmpty() {
    return end[0] <= begin[0] || end[1] <= begin[1] || end[2] <= begin[2];
  }

  public MutableBox set(Axis axis, int from, int to) {
    begin[axis.index()] = from;
    end[axis.index()] = to;
    return this;
  }

  public MutableBox set(Box box) {
    return set(X, box.x0(), box.x1()).set(Y, box.y0(), box.y1()).set(Z, box.z0(), box.z1());
  }

  public MutableBox set(MutableBox box) {
    for (int n = 0; n < begin.length; n++) {
      begin[n] = box.begin[n];
      end[n] = box.end[n];
    }
    return this;
  }

  /** Keeps the cells that lie in a range along one axis. */
  public MutableBox clip(Axis axis, int from, int to) {
    return set(axis, Math.max(begin(axis), from), Math.min(end(axis), to));
  }

  public MutableBox clip(Box box) {
    return clip(X, box.x0(), box.x1()).clip(Y, box.y0(), box.y1()).clip(Z, box.z0(), box.z1());
  }

  /** Keeps one of so many equal parts along an axis. */
  public MutableBox share(Axis axis, int part, int parts) {
    long size = size(axis);
    return set(
        axis,
        begin(axis) + (int) (size * part / parts),
        begin(axis) + (int) (size * (part + 1) / parts));
  }

  /** Returns the same cells, of which there must be some. */
  public Box toBox() {
    return new Box(begin[0], end[0], begin[1], end[1], begin[2], end[2]);
  }

  /** Returns whether both have the same bounds. */
  public boolean isSame(MutableBox other) {
    return Arrays.equals(begin, other.begin) && Arrays.equals(end, other.end);
  }
}
