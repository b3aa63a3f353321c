package gcl.stencil.random;

import gcl.geometry.Axis;
import gcl.geometry.Halo;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** All that a field is made from. Its walls are the lower and the upper one of an axis. */
record FieldShape(
    String name,
    ScalarType type,
    List<Axis> axes,
    Set<Axis> staggered,
    Halo halo,
    Halo padding,
    int components,
    Memory memory,
    Map<Axis, List<Wall>> walls) {
  enum Memory {
    GRID,
    ARRAY,
    SEGMENT
  }

  boolean has(Axis axis) {
    return axes.contains(axis);
  }

  /** Returns whether an exchange of this field sets some of its owned points. */
  boolean setsWalls() {
    return staggered.stream()
        .flatMap(axis -> walls.getOrDefault(axis, List.of()).stream())
        .anyMatch(Wall::setsPoints);
  }

  /** Returns a field that can be swapped with this one. */
  FieldShape partner(Map<Axis, List<Wall>> itsWalls) {
    return new FieldShape(
        name + "next", type, axes, staggered, halo, padding, components, memory, itsWalls);
  }

  /** Returns the keyword of the type, such as {@code short}. */
  String keyword() {
    return type.primitive().toString();
  }

  String className() {
    return (type.isUnsigned() ? "Unsigned" : "")
        + type.primitive().name().charAt(0)
        + keyword().substring(1)
        + "Field";
  }

  GridField allocate(Grid grid, Arena arena) {
    FieldSpec spec =
        grid.field(name)
            .axes(axes.toArray(Axis[]::new))
            .staggered(staggered.toArray(Axis[]::new))
            .halo(halo)
            .padding(padding)
            .components(components);
    for (Axis axis : walls.keySet()) {
      List<Wall> ends = walls.get(axis);
      spec = spec.boundary(axis, ends.getFirst().boundary(), ends.getLast().boundary());
    }
    return placed(spec, arena).of(type);
  }

  private FieldSpec placed(FieldSpec spec, Arena arena) {
    int length = Math.toIntExact(spec.layout().length());
    return switch (memory) {
      case GRID -> spec;
      // One value into the block, so that no vector is aligned.
      case SEGMENT ->
          spec.in(arena.allocate((length + 1L) * type.bytes(), 64).asSlice(type.bytes()));
      case ARRAY ->
          switch (type) {
            case DOUBLE -> spec.in(new double[length]);
            case FLOAT -> spec.in(new float[length]);
            case LONG -> spec.in(new long[length]);
            case INT -> spec.in(new int[length]);
            case SHORT, UNSIGNED_SHORT -> spec.in(new short[length]);
            case BYTE, UNSIGNED_BYTE -> spec.in(new byte[length]);
          };
    };
  }
}
