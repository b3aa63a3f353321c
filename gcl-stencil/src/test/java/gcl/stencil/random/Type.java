package gcl.stencil.random;

import gcl.memory.ScalarType;
import java.util.Locale;

/** The types that Java computes in. */
enum Type {
  DOUBLE,
  FLOAT,
  LONG,
  INT;

  static Type of(ScalarType stored) {
    return switch (stored) {
      case DOUBLE -> DOUBLE;
      case FLOAT -> FLOAT;
      case LONG -> LONG;
      case INT, SHORT, BYTE, UNSIGNED_SHORT, UNSIGNED_BYTE -> INT;
    };
  }

  boolean isWhole() {
    return this == LONG || this == INT;
  }

  /** Returns the source of a cast to this type. */
  String cast(String value) {
    return "((" + this + ") " + value + ")";
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
