package gcl.stencil.internal.graph;

import gcl.memory.ScalarType;

/** The type of a node's value. Bytes, shorts and chars are {@link #INT}s, as in the JVM. */
public enum Type {
  /** The outcome of a test. A Java {@code boolean} is an {@link #INT}. */
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  /** An object or array of the user's. */
  OBJECT;

  /** Returns the type in which the JVM computes with a Java type. */
  public static Type of(Class<?> type) {
    if (!type.isPrimitive()) {
      return OBJECT;
    }
    return type == double.class
        ? DOUBLE
        : type == float.class ? FLOAT : type == long.class ? LONG : INT;
  }

  /** Returns the type of what a field's {@code get} returns. */
  public static Type of(ScalarType type) {
    return switch (type) {
      case DOUBLE -> DOUBLE;
      case FLOAT -> FLOAT;
      case LONG -> LONG;
      case INT, SHORT, BYTE, UNSIGNED_SHORT, UNSIGNED_BYTE -> INT;
    };
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  /** Returns whether a value has 64 bits. */
  public boolean isWide() {
    return this == LONG || this == DOUBLE;
  }
}
