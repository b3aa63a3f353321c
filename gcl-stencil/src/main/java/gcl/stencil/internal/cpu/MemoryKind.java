package gcl.stencil.internal.cpu;

import gcl.grid.GridField;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.memory.ScalarType;

/** How generated code reaches a field. */
enum MemoryKind {
  /** By its address, unchecked, as the memory is the library's. */
  ADDRESS,
  /** As an array of the field's own type. */
  ARRAY,
  /** Through a native segment of the user's, which may close. */
  SEGMENT,
  /** Through the segment of a byte array that holds another type. */
  BYTE_ARRAY;

  static MemoryKind of(GridField field) {
    FieldStorage storage = GridAccess.storage(field);
    Object array = storage.buffer().array;
    if (array == null) {
      return storage.signature().access().checked() ? SEGMENT : ADDRESS;
    }
    return array instanceof byte[] && field.type().bytes() > 1 ? BYTE_ARRAY : ARRAY;
  }

  /** Returns the size of one value, in the unit of this memory's offsets. */
  int valueSize(ScalarType type) {
    return this == ARRAY ? 1 : type.bytes();
  }
}
