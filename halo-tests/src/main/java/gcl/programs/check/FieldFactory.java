package gcl.programs.check;

import gcl.geometry.Axis;
import gcl.grid.Device;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.memory.ScalarType;
import gcl.programs.check.HaloCase.Allocation;
import gcl.programs.check.HaloCase.FieldCase;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Creates the fields of a case. Given a device, a field lies there unless the case wants an array:
 * so exchanges mix both.
 */
record FieldFactory(Arena arena, Optional<Device> device) {
  /** Returns the fields of a case, named by a prefix and their numbers. */
  List<GridField> create(HaloCase spec, Grid grid, String prefix) {
    return IntStream.range(0, spec.fields().size())
        .mapToObj(n -> create(spec.fields().get(n), grid.field(prefix + n)))
        .toList();
  }

  private GridField create(FieldCase spec, FieldSpec named) {
    FieldSpec described =
        named
            .axes(spec.axes().toArray(Axis[]::new))
            .staggered(spec.staggered().toArray(Axis[]::new))
            .halo(spec.halo())
            .padding(spec.padding())
            .components(spec.components());
    if (spec.levels().isPresent()) {
      described = described.levels(spec.levels().getAsInt());
    }
    for (var wall : spec.walls().entrySet()) {
      described =
          described.boundary(
              wall.getKey(),
              WallCase.boundary(wall.getValue().minus()),
              WallCase.boundary(wall.getValue().plus()));
    }
    return create(described, spec.type(), spec.memory());
  }

  GridField create(FieldSpec described, ScalarType type, Allocation memory) {
    if (device.isPresent() && memory != Allocation.ARRAY) {
      return described.on(device.get(), type);
    }
    return place(described, type, memory).of(type);
  }

  private FieldSpec place(FieldSpec described, ScalarType type, Allocation memory) {
    int length = Math.toIntExact(described.layout().length());
    return switch (memory) {
      case GRID -> described;
      case CONFINED_SEGMENT -> described.in(arena.allocate((long) length * type.bytes()));
      case ARRAY ->
          switch (type) {
            case DOUBLE -> described.in(new double[length]);
            case FLOAT -> described.in(new float[length]);
            case LONG -> described.in(new long[length]);
            case INT -> described.in(new int[length]);
            case SHORT, UNSIGNED_SHORT -> described.in(new short[length]);
            case BYTE, UNSIGNED_BYTE -> described.in(new byte[length]);
          };
    };
  }
}
