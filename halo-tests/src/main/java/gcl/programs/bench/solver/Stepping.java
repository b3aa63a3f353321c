package gcl.programs.bench.solver;

import java.util.Locale;

/** A way to write the time loop of Heat3D. */
public enum Stepping {
  /** Three plain loops, around an exchange that the solver begins and ends. */
  LOOPS,

  /** A stencil's {@code run} and a swap for each step. */
  STENCIL,

  /** One {@code repeat} of a sequence for all steps. */
  SEQUENCE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
