package gcl.programs.commtest;

import java.util.Locale;

/** The type of the fields' values. */
enum Precision {
  SINGLE,
  DOUBLE;

  int bytes() {
    return this == SINGLE ? Float.BYTES : Double.BYTES;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
