package gcl.internal.field;

import gcl.internal.kernel.Access;
import gcl.internal.plan.BoundarySet;
import gcl.internal.plan.CopyRegion;
import gcl.memory.Layout;
import gcl.memory.ScalarType;

/** All that a compiled plan assumes of a field. A plan fits any field of the same shape. */
public record FieldSignature(ScalarType type, Layout layout, Access access, BoundarySet walls) {
  /** Describes a field with no boundaries. */
  public FieldSignature(ScalarType type, Layout layout, Access access) {
    this(type, layout, access, BoundarySet.NONE);
  }

  /** Returns the size of the field's memory. */
  public long bytes() {
    return layout.length() * type.bytes();
  }

  /** Returns the size of a cell. */
  public long cellBytes() {
    return (long) layout.components() * type.bytes();
  }

  /** Returns whether the field lies on a device. */
  public boolean onDevice() {
    return access.equals(Access.NONE);
  }

  /** Returns whether another shape differs from this in nothing but its boundaries. */
  boolean holdsCellsLike(FieldSignature other) {
    return type == other.type && layout.equals(other.layout) && access.equals(other.access);
  }

  /** Returns the size of a region of this field. */
  public long bytes(CopyRegion region) {
    return region.box().cells() * region.components().count(layout) * type.bytes();
  }

  @Override
  public String toString() {
    String owner = onDevice() ? "a device's" : access.checked() ? "the user's" : "the grid's";
    return "%s, %s%s, in %s memory".formatted(type, layout, walls, owner);
  }
}
