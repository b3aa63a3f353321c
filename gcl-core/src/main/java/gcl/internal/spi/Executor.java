package gcl.internal.spi;

import java.util.List;

/**
 * Carries out a plan's share of the fields on the host, or on a device. A step is begun, advanced
 * until it is done, and ended.
 */
public interface Executor extends Activity {
  /**
   * Starts a step on the fields now bound.
   *
   * @param split false if all ranks stay in the step until they have ended it; if true, the
   *     neighbours can end it with no further call of this rank's
   */
  void begin(boolean split);

  /** Returns whether the host has nothing more to wait for. */
  boolean done();

  /** Queues what remains of a step that is done. */
  default void end() {}

  /** Returns the ranks that the step still needs. */
  List<Integer> awaitedRanks();

  /** Gives the step up after a failure. Nothing that a neighbour may still use is freed. */
  void abandon();
}
