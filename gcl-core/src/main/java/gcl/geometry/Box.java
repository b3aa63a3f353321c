package gcl.geometry;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import java.util.ArrayList;
import java.util.List;

/**
 * The cells with {@code x0 <= i < x1}, {@code y0 <= j < y1} and {@code z0 <= k < z1}.
 *
 * @param x0 the first index in x
 * @param x1 the index after the last in x
 * @param y0 the first index in y
 * @param y1 the index after the last in y
 * @param z0 the first index in z
 * @param z1 the index after the last in z
 */
public record Box(int x0, int x1, int y0, int y1, int z0, int z1) {
  /** Something done at each cell of a box. */
  @FunctionalInterface
  public interface Visitor {
    /** Visits one cell. */
    void visit(int i, int j, int k);
  }

  /** Refuses a box that ends before it begins, or whose sizes overflow. */
  public Box {
    requireRange(X, x0, x1);
    requireRange(Y, y0, y1);
    requireRange(Z, z0, z1);
  }

  /** Returns the box of this size that begins at the origin. */
  public static Box of(int nx, int ny, int nz) {
    return new Box(0, nx, 0, ny, 0, nz);
  }

  /** Returns the first index along an axis. */
  public int begin(Axis axis) {
    return axis.pick(x0, y0, z0);
  }

  /** Returns the index after the last along an axis. */
  public int end(Axis axis) {
    return axis.pick(x1, y1, z1);
  }

  /** Returns the number of cells along an axis. */
  public int size(Axis axis) {
    return end(axis) - begin(axis);
  }

  /** Returns the number of cells. */
  public long cells() {
    return Math.multiplyExact((long) size(X) * size(Y), size(Z));
  }

  /** Returns whether the box has no cells. */
  public boolean isEmpty() {
    return x0 == x1 || y0 == y1 || z0 == z1;
  }

  /** Returns whether the box holds a cell. */
  public boolean contains(int i, int j, int k) {
    return x0 <= i && i < x1 && y0 <= j && j < y1 && z0 <= k && k < z1;
  }

  /** Returns this box with the range from {@code begin} up to {@code end} along one axis. */
  public Box with(Axis axis, int begin, int end) {
    return switch (axis) {
      case X -> new Box(begin, end, y0, y1, z0, z1);
      case Y -> new Box(x0, x1, begin, end, z0, z1);
      case Z -> new Box(x0, x1, y0, y1, begin, end);
    };
  }

  /** Returns this box moved along an axis. */
  public Box shift(Axis axis, int cells) {
    return with(axis, Math.addExact(begin(axis), cells), Math.addExact(end(axis), cells));
  }

  /** Returns this box with a halo around it. */
  public Box grow(Halo halo) {
    Box grown = this;
    for (Axis axis : Axis.values()) {
      grown =
          grown.with(
              axis,
              Math.subtractExact(begin(axis), halo.minus(axis)),
              Math.addExact(end(axis), halo.plus(axis)));
    }
    return grown;
  }

  /** Returns the cells that are in both boxes, which may be none. */
  public Box intersect(Box other) {
    Box common = this;
    for (Axis axis : Axis.values()) {
      int begin = Math.clamp(other.begin(axis), begin(axis), end(axis));
      common = common.with(axis, begin, Math.clamp(other.end(axis), begin, end(axis)));
    }
    return common;
  }

  /** Returns the cells that are not in {@code other}, as boxes that have cells and no overlap. */
  public List<Box> without(Box other) {
    Box hole = intersect(other);
    Box rest = this;
    List<Box> parts = new ArrayList<>();
    for (Axis axis : List.of(Z, Y, X)) { // x last, so that most cells are in long rows
      parts.add(rest.with(axis, rest.begin(axis), hole.begin(axis)));
      parts.add(rest.with(axis, hole.end(axis), rest.end(axis)));
      rest = rest.with(axis, hole.begin(axis), hole.end(axis));
    }
    parts.removeIf(Box::isEmpty);
    return List.copyOf(parts);
  }

  /** Visits every cell, x fastest. A solver's hot loop is faster as three plain loops. */
  public void forEach(Visitor visitor) {
    for (int k = z0; k < z1; k++) {
      for (int j = y0; j < y1; j++) {
        for (int i = x0; i < x1; i++) {
          visitor.visit(i, j, k);
        }
      }
    }
  }

  @Override
  public String toString() {
    return "[" + x0 + ", " + x1 + ") x [" + y0 + ", " + y1 + ") x [" + z0 + ", " + z1 + ")";
  }

  private static void requireRange(Axis axis, int begin, int end) {
    if (end < begin || (long) end - begin > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a box from %d to %d in %s is impossible; it must end 0 to %d cells after it begins"
              .formatted(begin, end, axis, Integer.MAX_VALUE));
    }
  }
}
