package gcl.route;

import gcl.kernel.Access;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import gcl.plan.Chunker.Grain;
import gcl.plan.Walls;

/** All that a compiled plan assumes of a field. A plan fits any field of the same shape. */
public record Shape(ScalarType type, Layout layout, Access access, Walls walls) {
  /** Describes a field with no boundaries. */
  public Shape(ScalarType type, Layout layout, Access access) {
    this(type, layout, access, Walls.NONE);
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
  boolean holdsCellsLike(Shape other) {
    return type == other.type && layout.equals(other.layout) && access.equals(other.access);
  }

  /** Returns what cutting this field's copies into chunks needs to know. */
  public Grain grain() {
    return new Grain(layout.axes(), cellBytes());
  }

  @Override
  public String toString() {
    String owner = onDevice() ? "a device's" : access.checked() ? "the user's" : "the grid's";
    return "%s, %s%s, in %s memory".formatted(type, layout, walls, owner);
  }
}
