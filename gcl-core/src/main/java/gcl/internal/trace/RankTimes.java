package gcl.internal.trace;

import gcl.internal.spi.Phase;

/**
 * One rank's time in one exchange or collective, in nanoseconds.
 *
 * @param connected whether the rank has anybody to wait for
 */
public record RankTimes(
    int rank, boolean connected, long steps, long pack, long send, long waiting, long unpack) {
  /** Takes the times by the ordinals of their phases. */
  @SuppressWarnings("EnumOrdinal")
  public static RankTimes of(int rank, boolean connected, long steps, long[] nanos) {
    return new RankTimes(
        rank,
        connected,
        steps,
        nanos[Phase.PACK.ordinal()],
        nanos[Phase.SEND.ordinal()],
        nanos[Phase.WAIT.ordinal()],
        nanos[Phase.UNPACK.ordinal()]);
  }

  /** Returns the time spent on {@code phase}, or for a step, on all four. */
  public long nanos(Phase phase) {
    return switch (phase) {
      case PACK -> pack;
      case SEND -> send;
      case WAIT -> waiting;
      case UNPACK -> unpack;
      case STEP -> pack + send + waiting + unpack;
    };
  }
}
