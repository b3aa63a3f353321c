package gcl.gpu.driver;

import java.util.List;

/** OpenCL or CUDA. What is missing or misused is an {@link IllegalArgumentException}. */
public interface Api {
  /** Loads the binding, and returns the names of this host's devices: at least one. */
  List<String> devices();

  /**
   * Returns whether the {@link #devices} are CPUs, which are listed only where there is no other.
   */
  default boolean hasOnlyCpus() {
    return false;
  }

  /** Opens a new queue on one of the {@link #devices}. */
  Driver open(int index);

  /** Works in a queue of the user's. */
  Driver attach(Object queue);
}
