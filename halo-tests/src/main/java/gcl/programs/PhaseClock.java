package gcl.programs;

import java.util.Arrays;

/** Divides one rank's wall time among the phases of a step, which are the constants of an enum. */
public final class PhaseClock<P extends Enum<P>> {
  private final long[] nanos;
  private long last = System.nanoTime();

  public PhaseClock(Class<P> phases) {
    nanos = new long[phases.getEnumConstants().length];
  }

  /** Charges the time since the call before to the phase that has just ended. */
  @SuppressWarnings("EnumOrdinal") // a map would box each sum, inside the timed step
  public void charge(P phase) {
    long now = System.nanoTime();
    nanos[phase.ordinal()] += now - last;
    last = now;
  }

  /** Charges the time since the call before to no phase. */
  public void skip() {
    last = System.nanoTime();
  }

  /** Forgets all time so far. */
  public void restart() {
    Arrays.fill(nanos, 0);
    skip();
  }

  @SuppressWarnings("EnumOrdinal")
  public double seconds(P phase) {
    return 1e-9 * (double) nanos[phase.ordinal()];
  }
}
