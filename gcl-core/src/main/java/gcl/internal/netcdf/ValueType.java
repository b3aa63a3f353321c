package gcl.internal.netcdf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.nio.ByteOrder.BIG_ENDIAN;

import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Locale;

/**
 * The type of a variable or an attribute. A value travels as a {@code long}: an integer as itself,
 * and a floating-point number as its bits.
 */
public enum ValueType {
  BYTE(1, 1, -127),
  CHAR(2, 1, 0),
  SHORT(3, 2, -32_767),
  INT(4, 4, -2_147_483_647),
  FLOAT(5, 4, 0x7CF0_0000),
  DOUBLE(6, 8, 0x479E_0000_0000_0000L),
  UBYTE(7, 1, 0xFF),
  USHORT(8, 2, 0xFFFF),
  UINT(9, 4, 0xFFFF_FFFFL),
  INT64(10, 8, Long.MIN_VALUE + 2),
  UINT64(11, 8, -2);

  private static final ValueLayout.OfShort TWO_BYTES = JAVA_SHORT_UNALIGNED.withOrder(BIG_ENDIAN);
  private static final ValueLayout.OfInt FOUR_BYTES = JAVA_INT_UNALIGNED.withOrder(BIG_ENDIAN);
  private static final ValueLayout.OfLong EIGHT_BYTES = JAVA_LONG_UNALIGNED.withOrder(BIG_ENDIAN);

  final int code;
  private final int bytes;
  private final long defaultFill;

  ValueType(int code, int bytes, long defaultFill) {
    this.code = code;
    this.bytes = bytes;
    this.defaultFill = defaultFill;
  }

  /** Returns the type that stores a field's values unchanged. */
  public static ValueType of(ScalarType type) {
    return switch (type) {
      case DOUBLE -> DOUBLE;
      case FLOAT -> FLOAT;
      case LONG -> INT64;
      case INT -> INT;
      case SHORT -> SHORT;
      case BYTE -> BYTE;
      case UNSIGNED_SHORT -> USHORT;
      case UNSIGNED_BYTE -> UBYTE;
    };
  }

  public int bytes() {
    return bytes;
  }

  /** Returns what NetCDF's library leaves where no value was written. */
  public long defaultFill() {
    return defaultFill;
  }

  /** Returns whether CDF-1 and 2 have this type. */
  boolean isClassic() {
    return code <= DOUBLE.code;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  /** Returns the type that reads the same bytes with no sign. */
  public ValueType unsigned() {
    return switch (this) {
      case BYTE -> UBYTE;
      case SHORT -> USHORT;
      case INT -> UINT;
      case INT64 -> UINT64;
      default -> this;
    };
  }

  /** Returns the type that reads the same bytes with a sign. */
  public ValueType signed() {
    return switch (this) {
      case UBYTE -> BYTE;
      case USHORT -> SHORT;
      case UINT -> INT;
      case UINT64 -> INT64;
      default -> this;
    };
  }

  /** Returns the value at a byte offset. */
  public long get(MemorySegment data, long at) {
    return switch (this) {
      case BYTE -> data.get(JAVA_BYTE, at);
      case CHAR, UBYTE -> Byte.toUnsignedLong(data.get(JAVA_BYTE, at));
      case SHORT -> data.get(TWO_BYTES, at);
      case USHORT -> Short.toUnsignedLong(data.get(TWO_BYTES, at));
      case INT, FLOAT -> data.get(FOUR_BYTES, at);
      case UINT -> Integer.toUnsignedLong(data.get(FOUR_BYTES, at));
      case DOUBLE, INT64, UINT64 -> data.get(EIGHT_BYTES, at);
    };
  }

  /** Stores a value at a byte offset. */
  public void set(MemorySegment data, long at, long value) {
    switch (bytes) {
      case 1 -> data.set(JAVA_BYTE, at, (byte) value);
      case 2 -> data.set(TWO_BYTES, at, (short) value);
      case 4 -> data.set(FOUR_BYTES, at, (int) value);
      default -> data.set(EIGHT_BYTES, at, value);
    }
  }

  /** Reorders the bytes of values where they lie, given the order that they have. */
  public void makeBigEndian(MemorySegment values, ByteOrder order) {
    if (bytes > 1 && !order.equals(BIG_ENDIAN)) {
      ValueLayout value = bytes == 2 ? TWO_BYTES : bytes == 4 ? FOUR_BYTES : EIGHT_BYTES;
      MemorySegment.copy(
          values, value.withOrder(order), 0, values, value, 0, values.byteSize() / bytes);
    }
  }

  /** Returns the nearest double to a value. */
  public double toDouble(long value) {
    return switch (this) {
      case FLOAT -> Float.intBitsToFloat((int) value);
      case DOUBLE -> Double.longBitsToDouble(value);
      case UINT64 -> value >= 0 ? (double) value : (double) ((value >>> 1) | (value & 1)) * 2;
      default -> (double) value;
    };
  }

  /**
   * Returns a value of another type as one of this. Only a floating-point type rounds.
   *
   * @throws IllegalArgumentException if this type cannot hold it
   */
  public long convert(ValueType from, long value) {
    if (from == this) {
      return value;
    }
    if (isFloating() || from.isFloating()) {
      return convert(from.toDouble(value));
    }
    if ((from == UINT64 && value < 0) || !holdsInteger(value)) {
      throw misfit(from.print(value));
    }
    return value;
  }

  /** Converts a double likewise. */
  public long convert(double number) {
    if (!holds(number)) {
      throw misfit(Double.toString(number));
    }
    return switch (this) {
      case DOUBLE -> Double.doubleToRawLongBits(number);
      case FLOAT -> Float.floatToRawIntBits((float) number);
      default -> (long) number;
    };
  }

  /** Returns whether {@link #convert(double)} takes a number. */
  public boolean holds(double number) {
    return switch (this) {
      case DOUBLE -> true;
      case FLOAT -> !Float.isInfinite((float) number) || Double.isInfinite(number);
      default ->
          number == Math.rint(number)
              && number >= -0x1p63
              && number < 0x1p63
              && holdsInteger((long) number);
    };
  }

  /** Returns a value as a message shows it. */
  public String print(long value) {
    if (isFloating()) {
      return Double.toString(toDouble(value));
    }
    return this == UINT64 ? Long.toUnsignedString(value) : Long.toString(value);
  }

  /** Returns the type's name as ncdump prints it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private boolean holdsInteger(long integer) {
    int unused = Long.SIZE - Byte.SIZE * bytes;
    return unsigned() == this
        ? integer >= 0 && integer << unused >>> unused == integer
        : integer << unused >> unused == integer;
  }

  private IllegalArgumentException misfit(String value) {
    return new IllegalArgumentException("the type %s cannot hold %s".formatted(this, value));
  }
}
