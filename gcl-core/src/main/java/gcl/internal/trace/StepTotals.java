package gcl.internal.trace;

import gcl.internal.spi.Phase;
import org.jspecify.annotations.Nullable;

/** Takes the spans of one exchange, or one collective, on one rank. It allocates nothing. */
@SuppressWarnings("EnumOrdinal") // an EnumMap would box
public final class StepTotals {
  private final int number;
  private final @Nullable Timeline timeline;
  private final long[] nanos = new long[Phase.values().length];
  private long steps;
  private boolean connected;
  private boolean open;

  StepTotals(int number, @Nullable Timeline timeline) {
    this.number = number;
    this.timeline = timeline;
  }

  /** Adds a span between two readings of {@link System#nanoTime}. */
  public void add(Phase phase, long from, long to) {
    nanos[phase.ordinal()] += to - from;
    if (phase == Phase.STEP) {
      steps++;
    }
    if (timeline != null) {
      timeline.add(number, phase, steps, from, to);
    }
  }

  /** Leaves the totals to the next exchange of the same name. */
  public void close() {
    open = false;
  }

  StepTotals open(boolean hasNeighbours) {
    open = true;
    connected |= hasNeighbours;
    return this;
  }

  boolean isOpen() {
    return open;
  }

  /** Adds a collective's wait, which is all that there is to its step. */
  void addWait(long from, long to) {
    steps++;
    add(Phase.WAIT, from, to);
  }

  RankTimes times(int rank) {
    return RankTimes.of(rank, connected, steps, nanos);
  }
}
