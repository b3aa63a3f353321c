package gcl.programs.check;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.grid.DeviceField;
import gcl.grid.GridField;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;

/** All bytes of a field's memory, on the host or on a device, and the numbers in such bytes. */
final class FieldBytes {
  private FieldBytes() {}

  /** Returns as many zeros as the field has bytes. */
  static byte[] zeros(GridField field) {
    return new byte[Math.toIntExact(field.layout().length() * field.type().bytes())];
  }

  static void write(byte[] bytes, GridField field) {
    if (field instanceof DeviceField onDevice) {
      onDevice.upload(MemorySegment.ofArray(bytes));
    } else {
      field.segment().copyFrom(MemorySegment.ofArray(bytes));
    }
  }

  static byte[] read(GridField field) {
    byte[] bytes = zeros(field);
    if (field instanceof DeviceField onDevice) {
      onDevice.download(MemorySegment.ofArray(bytes));
    } else {
      MemorySegment.ofArray(bytes).copyFrom(field.segment());
    }
    return bytes;
  }

  /** Returns the number that starts at a byte, boxed as its own type. */
  static Number load(ScalarType type, byte[] bytes, int at) {
    MemorySegment memory = MemorySegment.ofArray(bytes);
    return switch (type) {
      case DOUBLE -> memory.get(JAVA_DOUBLE_UNALIGNED, at);
      case FLOAT -> memory.get(JAVA_FLOAT_UNALIGNED, at);
      case LONG -> memory.get(JAVA_LONG_UNALIGNED, at);
      case INT -> memory.get(JAVA_INT_UNALIGNED, at);
      case SHORT -> memory.get(JAVA_SHORT_UNALIGNED, at);
      case BYTE -> bytes[at];
      case UNSIGNED_SHORT -> Short.toUnsignedInt(memory.get(JAVA_SHORT_UNALIGNED, at));
      case UNSIGNED_BYTE -> Byte.toUnsignedInt(bytes[at]);
    };
  }

  /** Casts a number to the type, and stores it from a byte on. */
  static void store(ScalarType type, byte[] bytes, int at, Number value) {
    MemorySegment memory = MemorySegment.ofArray(bytes);
    switch (type) {
      case DOUBLE -> memory.set(JAVA_DOUBLE_UNALIGNED, at, value.doubleValue());
      case FLOAT -> memory.set(JAVA_FLOAT_UNALIGNED, at, value.floatValue());
      case LONG -> memory.set(JAVA_LONG_UNALIGNED, at, value.longValue());
      case INT -> memory.set(JAVA_INT_UNALIGNED, at, value.intValue());
      case SHORT, UNSIGNED_SHORT -> memory.set(JAVA_SHORT_UNALIGNED, at, value.shortValue());
      case BYTE, UNSIGNED_BYTE -> bytes[at] = value.byteValue();
    }
  }
}
