package gcl.internal.trace;

import org.jspecify.annotations.Nullable;

/** Takes the spans of one exchange, or one collective, on one rank. It allocates nothing. */
@SuppressWarnings("EnumOrdinal") // an EnumMap would box
public final class Account {
  private final int number;
  private final @Nullable Timeline timeline;
  private final long[] nanos = new long[Kind.values().length];
  private long steps;
  private boolean connected;
  private boolean open;

  Account(int number, @Nullable Timeline timeline) {
    this.number = number;
    this.timeline = timeline;
  }

  /** Adds a span between two readings of {@link System#nanoTime}. */
  public void add(Kind kind, long from, long to) {
    nanos[kind.ordinal()] += to - from;
    if (kind == Kind.STEP) {
      steps++;
    }
    if (timeline != null) {
      timeline.add(number, kind, steps, from, to);
    }
  }

  /** Leaves the account to the next exchange of the same name. */
  public void close() {
    open = false;
  }

  Account open(boolean hasNeighbours) {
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
    add(Kind.WAIT, from, to);
  }

  Share share(int rank) {
    return new Share(
        rank,
        connected,
        steps,
        nanos[Kind.PACK.ordinal()],
        nanos[Kind.SEND.ordinal()],
        nanos[Kind.WAIT.ordinal()],
        nanos[Kind.UNPACK.ordinal()]);
  }
}
