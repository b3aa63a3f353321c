package gcl.internal.device;

import java.util.List;

/** A plan on a device, connected and ready to run. A step is begun, advanced until done, ended. */
public interface Executor {
  /** What a step is held up by. */
  enum Stage {
    PACK,
    WAIT,
    UNPACK
  }

  /** Puts other memory, of the planned shape and device, in a place. */
  void bind(int place, DeviceMemory memory);

  /**
   * Starts a step.
   *
   * @param split false if all ranks stay in the step until they have ended it
   */
  void begin(boolean split);

  /** Does what can be done without waiting, and returns whether there was anything. */
  boolean advance();

  /** Returns whether the host has nothing more to wait for. */
  boolean done();

  /** Queues what remains of a step that is done. */
  void end();

  /** Queues the plan's boundaries alone, with no step. */
  void applyBoundaries();

  Stage stage();

  /** Returns whether the step waits for this rank's own device, which needs no help to finish. */
  boolean busy();

  /** Returns the ranks that the step still needs. */
  List<Integer> laggards();

  /** Gives up after a failure: the device stops waiting, and nothing that it may use is freed. */
  void abandon();

  /** Returns one line that says who drives the exchange, and how it reaches each neighbour. */
  String describe();

  /** Waits for the queue, and frees the buffers. */
  void close();
}
