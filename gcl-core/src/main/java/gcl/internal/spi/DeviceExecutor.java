package gcl.internal.spi;

/** The executor of the fields on a device, which applies their boundaries too. */
public interface DeviceExecutor extends Executor {
  /** Queues the boundaries of the fields now bound, with no step. */
  void applyBoundaries();

  /** Returns one line that says who drives the exchange, and how it reaches each neighbour. */
  String describe();

  /** Waits for the queue, and frees the buffers. */
  void close();
}
