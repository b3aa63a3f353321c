package gcl.programs;

import gcl.launch.flags.Arguments;
import gcl.launch.flags.Flag;
import java.util.Locale;

/** The type of the fields' values. */
public enum Precision {
  SINGLE,
  DOUBLE;

  public static final Flag FLAG =
      Flag.of("precision", "single|double", "the fields' type").withDefault("double");

  /** Returns what {@link #FLAG} asks for. */
  public static Precision read(Arguments arguments) {
    return arguments.choice(FLAG, Precision.class).orElse(DOUBLE);
  }

  public int bytes() {
    return this == SINGLE ? Float.BYTES : Double.BYTES;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
