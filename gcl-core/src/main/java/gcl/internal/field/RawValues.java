package gcl.internal.field;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;

/** Values of any type as words: a whole number's value, or the bits of a float or a double. */
public final class RawValues {
  private RawValues() {}

  /** Returns the word of a number that a type holds. */
  public static long of(double value, ScalarType type) {
    return switch (type) {
      case DOUBLE -> Double.doubleToRawLongBits(value);
      case FLOAT -> Float.floatToRawIntBits((float) value);
      default -> (long) value;
    };
  }

  /** Returns the nth value in some memory. */
  public static long get(MemorySegment memory, long n, ScalarType type) {
    return switch (type.bytes()) {
      case Byte.BYTES -> type.wrap(memory.get(JAVA_BYTE, n));
      case Short.BYTES -> type.wrap(memory.getAtIndex(JAVA_SHORT_UNALIGNED, n));
      case Integer.BYTES -> memory.getAtIndex(JAVA_INT_UNALIGNED, n);
      default -> memory.getAtIndex(JAVA_LONG_UNALIGNED, n);
    };
  }

  /** Sets the nth value. */
  public static void set(MemorySegment memory, long n, ScalarType type, long word) {
    switch (type.bytes()) {
      case Byte.BYTES -> memory.set(JAVA_BYTE, n, (byte) word);
      case Short.BYTES -> memory.setAtIndex(JAVA_SHORT_UNALIGNED, n, (short) word);
      case Integer.BYTES -> memory.setAtIndex(JAVA_INT_UNALIGNED, n, (int) word);
      default -> memory.setAtIndex(JAVA_LONG_UNALIGNED, n, word);
    }
  }
}
