package gcl.internal.exchange;

import gcl.comm.Communicator;
import gcl.internal.runtime.Group;
import gcl.internal.trace.Account;
import gcl.internal.trace.Jfr;
import gcl.internal.trace.Kind;
import gcl.internal.trace.StepEvent;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Charges an exchange's time to its phases, and passes it on to the job's summary, its trace and
 * JFR if those are on. It reads the clock only when the phase changes.
 */
public final class PhaseTimer {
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
  private final int rank;
  private final String name;
  private @Nullable Account account;
  private @Nullable StepEvent event;
  private Phase phase = Phase.OUTSIDE;
  private long since;
  private long steps;
  private long stepBegan;

  /** Sets up the meter of an exchange, in which this rank has so many neighbours. Local. */
  public PhaseTimer(Communicator comm, String name, int neighbours) {
    Group group = Group.of(comm);
    this.rank = group.worldRank(group.rank());
    this.name = name;
    account = group.self().recorder().open(name, comm::worldRanks, neighbours > 0);
  }

  /** Notes that a step begins. */
  public void begin() {
    steps++;
    if (account != null) {
      stepBegan = System.nanoTime();
    }
    if (Jfr.isStarted()) {
      event = StepEvent.started(rank, name, steps);
    }
  }

  /** Charges the time from now on to {@code next}. */
  @SuppressWarnings("EnumOrdinal") // an EnumMap would box
  public void enter(Phase next) {
    if (next != phase) {
      long now = System.nanoTime();
      nanos[phase.ordinal()] += now - since;
      if (account != null || event != null) {
        passOn(now);
      }
      since = now;
      phase = next;
    }
  }

  /** Notes that the step is over, and the time the solver's again. */
  public void end() {
    enter(Phase.OUTSIDE);
    if (account != null) {
      account.add(Kind.STEP, stepBegan, System.nanoTime());
    }
    if (event != null) {
      event.commit();
      event = null;
    }
  }

  /** Returns the time charged to a phase. */
  @SuppressWarnings("EnumOrdinal")
  public Duration spent(Phase in) {
    return Duration.ofNanos(nanos[in.ordinal()]);
  }

  /** Starts again from zero. The job's summary and trace keep what they have. */
  public void reset() {
    Arrays.fill(nanos, 0);
  }

  /** Leaves this exchange's place in the summary and the trace to the next one of its name. */
  public void close() {
    if (account != null) {
      account.close();
      account = null;
    }
  }

  Phase phase() {
    return phase;
  }

  private void passOn(long now) {
    switch (phase) {
      case PACK -> passOn(Kind.PACK, now);
      case SEND -> passOn(Kind.SEND, now);
      case WAIT -> passOn(Kind.WAIT, now);
      case UNPACK -> passOn(Kind.UNPACK, now);
      case OUTSIDE -> {}
    }
  }

  private void passOn(Kind kind, long now) {
    if (account != null) {
      account.add(kind, since, now);
    }
    if (event != null) {
      event.add(kind, now - since);
    }
  }
}
