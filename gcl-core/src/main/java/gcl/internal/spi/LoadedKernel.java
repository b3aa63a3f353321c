package gcl.internal.spi;

import gcl.geometry.Box;
import java.util.List;

/** A kernel on a device, whose first six parameters are a box. */
public interface LoadedKernel {
  /**
   * Queues a launch with a lane for each cell.
   *
   * @param arguments those after the box: boxed numbers, and the handles of buffers
   */
  void launch(Box box, List<Object> arguments);
}
