package gcl.gpu.driver;

import java.util.function.BooleanSupplier;

/**
 * Runs tasks in a queue's order, on a thread of the host. Its transfers are for those tasks, and
 * are complete when they return.
 */
public interface Relay extends HostTransfers {
  /** Runs {@code task} once all that is queued now is complete. This call does not block. */
  void after(Runnable task);

  /**
   * Holds up all that is queued from now on until the earlier tasks have run, {@code open} holds,
   * and {@code task} has run. This call does not block.
   */
  void until(BooleanSupplier open, Runnable task);

  /** Throws if a task has. No task runs after such a one, and the queue is no longer held up. */
  void requireSound();
}
