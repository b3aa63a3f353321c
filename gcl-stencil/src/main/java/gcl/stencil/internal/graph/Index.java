package gcl.stencil.internal.graph;

import gcl.geometry.Axis;

/**
 * An index into a field or a table: {@code (scale * n + offset) >> shift}, where {@code n} is the
 * loop's index along an axis. A constant has the scale 0, the shift 0 and the axis x.
 */
public record Index(Axis axis, int scale, int offset, int shift) {
  public static final Index ZERO = constant(0);

  public Index {
    if (scale == 0) {
      axis = Axis.X;
      offset >>= shift;
      shift = 0;
    }
  }

  public static Index constant(int value) {
    return new Index(Axis.X, 0, value, 0);
  }

  /** Returns the loop's own index. */
  public static Index of(Axis axis) {
    return new Index(axis, 1, 0, 0);
  }

  public boolean isConstant() {
    return scale == 0;
  }

  /** Returns whether this changes with the loop's index along an axis. */
  public boolean follows(Axis loop) {
    return scale != 0 && axis == loop;
  }

  /** Returns whether this is the loop's index along an axis, plus the offset. */
  public boolean isTranslation(Axis loop) {
    return axis == loop && scale == 1 && shift == 0;
  }

  /** Returns what it is so many cells further along one of the loop's axes. */
  Index advance(Axis loop, int cells) {
    return follows(loop) ? new Index(axis, scale, offset + scale * cells, shift) : this;
  }

  /** Returns the value where the loop's index is {@code n}. */
  public long at(int n) {
    return ((long) scale * n + offset) >> shift;
  }

  /** Returns the least value while the loop's index runs from {@code begin} up to {@code end}. */
  public long least(int begin, int end) {
    return Math.min(at(begin), at(end - 1));
  }

  /** Returns the greatest value in the same range. */
  public long greatest(int begin, int end) {
    return Math.max(at(begin), at(end - 1));
  }

  /** Returns the index as Java source. */
  @Override
  public String toString() {
    if (isConstant()) {
      return Integer.toString(offset);
    }
    String sum =
        (scale == 1 ? "" : scale + " * ")
            + "ijk".charAt(axis.index())
            + (offset == 0 ? "" : (offset < 0 ? " - " : " + ") + Math.abs((long) offset));
    return shift == 0 ? sum : "(" + sum + ") >> " + shift;
  }
}
