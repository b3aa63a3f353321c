package gcl.internal.spi;

import gcl.geometry.Box;
import gcl.memory.ScalarType;
import java.util.List;

/** A kernel on a device, whose first six parameters are a box. */
public interface LoadedKernel {
  /** Memory as an argument: what the binding knows it by, and what it holds. */
  record Memory(Object handle, ScalarType type) {}

  /**
   * Queues a launch with a lane for each cell.
   *
   * @param arguments those after the box: boxed numbers, and {@link Memory}
   */
  void launch(Box box, List<Object> arguments);
}
