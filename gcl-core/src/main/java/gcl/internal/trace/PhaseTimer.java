package gcl.internal.trace;

import gcl.internal.spi.Phase;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Charges an exchange's time to its phases, and passes it on to the job's summary, its trace and
 * JFR if those are on. It reads the clock only when the phase changes.
 */
@SuppressWarnings("EnumOrdinal") // an EnumMap would box
public final class PhaseTimer {
  /** Time that is in none of the other phases is the solver's. */
  private static final Phase PAUSED = Phase.STEP;

  private final long[] nanos = new long[Phase.values().length];
  private final int rank;
  private final String name;
  private @Nullable StepTotals totals;
  private @Nullable StepEvent event;
  private Phase phase = PAUSED;
  private long since;
  private long steps;
  private long stepBegan;

  /** Sets up the timer of an exchange on a rank of the world. It keeps {@code totals}, if any. */
  public PhaseTimer(int rank, String name, @Nullable StepTotals totals) {
    this.rank = rank;
    this.name = name;
    this.totals = totals;
  }

  /** Notes that a step begins. */
  public void begin() {
    steps++;
    if (totals != null) {
      stepBegan = System.nanoTime();
    }
    if (Jfr.isStarted()) {
      event = StepEvent.started(rank, name, steps);
    }
  }

  /** Charges the time from now on to {@code next}. */
  public void enter(Phase next) {
    if (next != phase) {
      long now = System.nanoTime();
      nanos[phase.ordinal()] += now - since;
      if (totals != null && phase != PAUSED) {
        totals.add(phase, since, now);
      }
      if (event != null) {
        event.add(phase, now - since);
      }
      since = now;
      phase = next;
    }
  }

  /** Does the same unless the timer is paused, as it is while another call's wait does the work. */
  public void enterIfRunning(Phase next) {
    if (!isPaused()) {
      enter(next);
    }
  }

  /** Leaves the time from now on to the solver. */
  public void pause() {
    enter(PAUSED);
  }

  public boolean isPaused() {
    return phase == PAUSED;
  }

  /** Notes that the step is over, and the time the solver's again. */
  public void end() {
    pause();
    if (totals != null) {
      totals.add(Phase.STEP, stepBegan, System.nanoTime());
    }
    if (event != null) {
      event.commit();
      event = null;
    }
  }

  /** Returns the time charged to each phase, by its ordinal. */
  public long[] nanos() {
    return nanos.clone();
  }

  /** Starts again from zero. The job's summary and trace keep what they have. */
  public void reset() {
    Arrays.fill(nanos, 0);
  }

  /** Leaves this exchange's place in the summary and the trace to the next one of its name. */
  public void close() {
    if (totals != null) {
      totals.close();
      totals = null;
    }
  }
}
