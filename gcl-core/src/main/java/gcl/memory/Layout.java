package gcl.memory;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Where each cell of one rank's field lies in its memory. Along each axis come padding, ghosts, the
 * owned cells, ghosts and padding. The components of a cell are adjacent, unless they are {@link
 * #planar}. Offsets and strides count values, not bytes. A field has one, and {@code
 * FieldSpec.layout} gives it before the field is made.
 */
public final class Layout {
  private static final long MOST_VALUES = 1L << 56;

  private final Box owned;
  private final Halo halo;
  private final Halo padding;
  private final List<Axis> axes;
  private final Points points;
  private final int components;
  private final boolean isPlanar;
  private final Box allocated;
  private final Box padded;
  private final long strideX;
  private final long strideY;
  private final long strideZ;
  private final long length;

  /**
   * Describes a field.
   *
   * @param axes the axes that the field has, fastest first; on the others it has the one index 0,
   *     whatever the other arguments say
   */
  public Layout(
      Box owned, Halo halo, Halo padding, List<Axis> axes, Points points, int components) {
    this(owned, halo, padding, axes, points, components, /* isPlanar= */ false);
  }

  private Layout(
      Box owned,
      Halo halo,
      Halo padding,
      List<Axis> axes,
      Points points,
      int components,
      boolean isPlanar) {
    if (axes.isEmpty() || Set.copyOf(axes).size() != axes.size()) {
      throw new IllegalArgumentException(
          "a field cannot have the axes " + axes + "; name at least one, and each once");
    }
    this.points = points;
    if (!axes.containsAll(points.staggered())) {
      throw new IllegalArgumentException(
          "a field with the axes %s cannot be staggered in %s; leave out the others"
              .formatted(axes, points.staggered()));
    }
    if (points.levels().isPresent() && !axes.contains(Z)) {
      throw new IllegalArgumentException(
          "a field with the axes %s cannot have levels; give it the axis z".formatted(axes));
    }
    if (components < 1) {
      throw new IllegalArgumentException(
          "a cell cannot have " + components + " components; give at least 1");
    }
    for (Axis axis : Axis.values()) {
      if (!axes.contains(axis)) {
        owned = owned.with(axis, 0, 1);
        halo = halo.with(axis, 0, 0);
        padding = padding.with(axis, 0, 0);
      }
    }
    this.owned = owned;
    this.halo = halo;
    this.padding = padding;
    this.axes = List.copyOf(axes);
    this.components = components;
    this.isPlanar = isPlanar && components > 1;
    this.allocated = owned.grow(halo);
    this.padded = allocated.grow(padding);
    if ((double) padded.size(X) * padded.size(Y) * padded.size(Z) * components
        > (double) MOST_VALUES) {
      throw new IllegalArgumentException(
          "a field of %dx%dx%dx%d values on one rank is too large; use more ranks"
              .formatted(padded.size(X), padded.size(Y), padded.size(Z), components));
    }
    this.length = padded.cells() * components;
    this.strideX = valuesBefore(X);
    this.strideY = valuesBefore(Y);
    this.strideZ = valuesBefore(Z);
  }

  /** Returns the cells that this rank owns. */
  public Box owned() {
    return owned;
  }

  /** Returns the owned cells with their ghosts. */
  public Box allocated() {
    return allocated;
  }

  /** Returns the ghost lines. */
  public Halo halo() {
    return halo;
  }

  /** Returns the unused lines beyond the ghosts, which the library never touches. */
  public Halo padding() {
    return padding;
  }

  /** Returns the axes that the field has, fastest first. */
  public List<Axis> axes() {
    return axes;
  }

  /** Returns the axes along which the field's points lie between the cells, in order. */
  public Set<Axis> staggered() {
    return points.staggered();
  }

  /** Returns the field's staggering and its levels. */
  public Points points() {
    return points;
  }

  /** Returns the number of values in a cell. */
  public int components() {
    return components;
  }

  /** Returns this layout with each component in a plane of its own, one after the other. */
  public Layout planar() {
    return new Layout(owned, halo, padding, axes, points, components, /* isPlanar= */ true);
  }

  /** Returns whether there are several components, each in a plane of its own. */
  public boolean isPlanar() {
    return isPlanar;
  }

  /** Returns the distance from one component of a cell to the next. */
  public long componentStride() {
    return isPlanar ? length / components : 1;
  }

  /** Returns the number of values in the memory, padding included. */
  public long length() {
    return length;
  }

  /** Returns the distance from a cell to the next along an axis. */
  public long stride(Axis axis) {
    return switch (axis) {
      case X -> strideX;
      case Y -> strideY;
      case Z -> strideZ;
    };
  }

  /** Returns the offset of the first component of an owned or ghost cell, given global indices. */
  public long index(int i, int j, int k) {
    if (!allocated.contains(i, j, k)) {
      throw new IndexOutOfBoundsException(
          "cell (%d, %d, %d) is outside %s".formatted(i, j, k, allocated));
    }
    return (i - padded.x0()) * strideX + (j - padded.y0()) * strideY + (k - padded.z0()) * strideZ;
  }

  /**
   * Returns the offset that cell (0, 0, 0) would have. A cell lies at this plus its indices times
   * the strides.
   */
  public long origin() {
    return -padded.x0() * strideX - padded.y0() * strideY - padded.z0() * strideZ;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Layout that
        && owned.equals(that.owned)
        && halo.equals(that.halo)
        && padding.equals(that.padding)
        && axes.equals(that.axes)
        && points.equals(that.points)
        && components == that.components
        && isPlanar == that.isPlanar;
  }

  @Override
  public int hashCode() {
    return Objects.hash(owned, halo, padding, axes, points, components);
  }

  @Override
  public String toString() {
    return "axes %s%s, halo %s, padding %s, %d component(s)%s"
        .formatted(axes, points, halo, padding, components, isPlanar ? " in planes" : "");
  }

  private long valuesBefore(Axis wanted) {
    long values = isPlanar ? 1 : components;
    for (int n = 0; n < axes.size() && axes.get(n) != wanted; n++) {
      values *= padded.size(axes.get(n));
    }
    return values;
  }
}
