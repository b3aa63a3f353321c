package gcl.route;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.memory.Layout;

/**
 * The box that a field's accessors check their indices against. A closed field has an empty one and
 * a field in an open exchange a smaller one, so those checks cost nothing beyond that of the
 * indices. It is immutable, so a thread that races with a change still stays inside the field.
 *
 * @param origin the offset in bytes that the cell {@code (x0, 0, 0)} would have
 */
public record Bounds(int x0, int y0, int z0, int nx, int ny, int nz, long origin) {
  static final Bounds NONE = new Bounds(0, 0, 0, 0, 0, 0, 0);

  /** Returns the bounds of a box of a field's cells. */
  static Bounds of(Box box, Shape shape) {
    if (box.isEmpty()) {
      return NONE;
    }
    Layout layout = shape.layout();
    long origin =
        layout.index(box.x0(), box.y0(), box.z0())
            - box.y0() * layout.stride(Axis.Y)
            - box.z0() * layout.stride(Axis.Z);
    return new Bounds(
        box.x0(),
        box.y0(),
        box.z0(),
        box.size(Axis.X),
        box.size(Axis.Y),
        box.size(Axis.Z),
        origin * shape.type().bytes());
  }
}
