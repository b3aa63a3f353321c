package gcl.gpu.driver;

import java.util.List;

/** OpenCL or CUDA. What is missing or misused is an {@link IllegalArgumentException}. */
public interface Api {
  /** Loads the binding, and returns the names of this host's devices: at least one. */
  List<String> devices();

  /** Opens a new queue on one of the {@link #devices}. */
  Driver open(int index);

  /** Works in a queue of the user's. */
  Driver attach(Object queue);
}
