package gcl.gpu.driver;

import java.util.function.BooleanSupplier;

/** Signals and waits in a queue's order, on a thread of the host. Neither method blocks. */
public interface Relay {
  /** Runs {@code signal} once all that is queued now is complete. */
  void after(Runnable signal);

  /** Holds up all that is queued from now on until {@code open} holds. */
  void until(BooleanSupplier open);
}
