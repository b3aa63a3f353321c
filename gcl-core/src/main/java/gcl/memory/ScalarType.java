package gcl.memory;

import java.util.Locale;

/** The primitive type of the values in a field or a message. */
public enum ScalarType {
  /** 64-bit floating point. */
  DOUBLE(Double.BYTES),
  /** 32-bit floating point. */
  FLOAT(Float.BYTES),
  /** 64-bit integer. */
  LONG(Long.BYTES),
  /** 32-bit integer. */
  INT(Integer.BYTES),
  /** 16-bit integer. */
  SHORT(Short.BYTES),
  /** 8-bit integer. */
  BYTE(Byte.BYTES),
  /** 16-bit integer from 0 to 65,535, which lies in a {@code short}. */
  UNSIGNED_SHORT(Short.BYTES),
  /** 8-bit integer from 0 to 255, which lies in a {@code byte}. */
  UNSIGNED_BYTE(Byte.BYTES);

  private final int bytes;

  ScalarType(int bytes) {
    this.bytes = bytes;
  }

  /** Returns the size of one value. */
  public int bytes() {
    return bytes;
  }

  /** Returns whether this is {@link #DOUBLE} or {@link #FLOAT}. */
  public boolean isFloating() {
    return this == DOUBLE || this == FLOAT;
  }

  /** Returns whether no value is negative. */
  public boolean isUnsigned() {
    return this == UNSIGNED_SHORT || this == UNSIGNED_BYTE;
  }

  /** Returns the type of Java in which the values lie, which is this one unless it is unsigned. */
  public ScalarType primitive() {
    return switch (this) {
      case UNSIGNED_SHORT -> SHORT;
      case UNSIGNED_BYTE -> BYTE;
      default -> this;
    };
  }

  /** Returns what an integer type keeps of a number: its low bits, as a cast does. */
  public long wrap(long number) {
    int unused = Long.SIZE - Byte.SIZE * bytes;
    return isUnsigned() ? number << unused >>> unused : number << unused >> unused;
  }

  /** Returns the type's name, such as {@code double} or {@code unsigned byte}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
