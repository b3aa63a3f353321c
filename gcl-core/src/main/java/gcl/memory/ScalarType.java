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
  BYTE(Byte.BYTES);

  private final int bytes;

  ScalarType(int bytes) {
    this.bytes = bytes;
  }

  /** Returns the size of one value. */
  public int bytes() {
    return bytes;
  }

  /** Returns the type's name in Java, such as {@code double}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
