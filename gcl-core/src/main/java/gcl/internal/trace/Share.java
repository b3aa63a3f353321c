package gcl.internal.trace;

import gcl.internal.spi.Phase;

/**
 * One rank's time in one exchange or collective, in nanoseconds.
 *
 * @param connected whether the rank has anybody to wait for
 */
public record Share(
    int rank, boolean connected, long steps, long pack, long send, long waiting, long unpack) {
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
