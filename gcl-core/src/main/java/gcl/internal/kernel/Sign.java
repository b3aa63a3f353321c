package gcl.internal.kernel;

import gcl.memory.ScalarType;

/** What a kernel does to the bits of each value that it copies. */
public enum Sign {
  KEEP,
  FLIP_REAL,
  NEGATE_INTEGER,
  /** Gives -0.0, which changes no sum. */
  ZERO_REAL,
  ZERO_INTEGER;

  /** Returns what multiplies values of a type by 1, -1 or 0. */
  public static Sign of(int factor, ScalarType type) {
    if (factor == 0) {
      return type.isFloating() ? ZERO_REAL : ZERO_INTEGER;
    }
    return factor > 0 ? KEEP : type.isFloating() ? FLIP_REAL : NEGATE_INTEGER;
  }
}
