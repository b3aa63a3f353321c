package gcl.programs.check;

import gcl.grid.Device;
import gcl.grid.FieldSpec;
import gcl.grid.GridField;
import gcl.memory.ScalarType;
import gcl.programs.check.HaloCase.Allocation;
import java.lang.foreign.Arena;
import java.util.Optional;

/**
 * Creates the fields of a case. Given a device, a field lies there unless the case wants an array:
 * so exchanges mix both.
 */
record FieldFactory(Arena arena, Optional<Device> device) {
  GridField create(FieldSpec described, ScalarType type, Allocation memory) {
    if (device.isPresent() && memory != Allocation.ARRAY) {
      return described.on(device.get(), type);
    }
    FieldSpec placed = place(described, type, memory);
    return switch (type) {
      case DOUBLE -> placed.doubles();
      case FLOAT -> placed.floats();
      case LONG -> placed.longs();
      case INT -> placed.ints();
      case SHORT -> placed.shorts();
      case BYTE -> placed.bytes();
    };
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
            case SHORT -> described.in(new short[length]);
            case BYTE -> described.in(new byte[length]);
          };
    };
  }
}
