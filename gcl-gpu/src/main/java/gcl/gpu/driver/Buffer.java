package gcl.gpu.driver;

import gcl.internal.os.Resources.Resource;

/** Memory that a driver's kernels can use. */
public interface Buffer extends Resource {
  /** Returns the object that the binding knows it by. */
  Object handle();

  /** Undoes whatever made it. Nothing in any queue uses it any more. */
  @Override
  void close();
}
