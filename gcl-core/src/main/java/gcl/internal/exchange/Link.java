package gcl.internal.exchange;

import gcl.internal.trace.PhaseTimer;

/**
 * One rank's end of its traffic with one other. No method waits, and none allocates.
 *
 * <p>Every link signals both ways at every step, even where data flows one way only. So neither
 * rank gets more than one step ahead of the other, which bounds the buffers.
 */
interface Link {
  /** Returns the other rank, as the grid numbers it. */
  int peer();

  /** Starts a step. */
  void start();

  /** Does the next piece of sending if it can, and returns whether it did. */
  boolean trySend(PhaseTimer timer);

  /** Does the next piece of receiving if it can, and returns whether it did. */
  boolean tryReceive(PhaseTimer timer);

  /** Returns whether the ghosts are filled and the other rank needs nothing more of this one. */
  boolean done();

  /** Gives the step up. The rank's fields may change from now on. */
  default void abandon() {}
}
