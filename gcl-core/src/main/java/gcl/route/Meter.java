package gcl.route;

import java.time.Duration;
import java.util.Arrays;

/** Charges an exchange's time to its phases. It reads the clock only when the phase changes. */
public final class Meter {
  /** What an exchange is doing. */
  public enum Phase {
    /** Nothing: the time is the solver's. */
    OUTSIDE,
    /** Copying from fields into buffers. */
    PACK,
    /** Handing messages to the transport. */
    SEND,
    /** Waiting for a neighbour. */
    WAIT,
    /** Copying into ghosts, from buffers or from fields. */
    UNPACK
  }

  private final long[] nanos = new long[Phase.values().length];
  private Phase phase = Phase.OUTSIDE;
  private long since;

  /** Charges the time from now on to {@code next}. */
  @SuppressWarnings("EnumOrdinal") // an EnumMap would box
  public void enter(Phase next) {
    if (next != phase) {
      long now = System.nanoTime();
      nanos[phase.ordinal()] += now - since;
      since = now;
      phase = next;
    }
  }

  /** Returns the time charged to a phase. */
  @SuppressWarnings("EnumOrdinal")
  public Duration spent(Phase in) {
    return Duration.ofNanos(nanos[in.ordinal()]);
  }

  /** Starts again from zero. */
  public void reset() {
    Arrays.fill(nanos, 0);
  }

  Phase phase() {
    return phase;
  }
}
