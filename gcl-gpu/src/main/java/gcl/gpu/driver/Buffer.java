package gcl.gpu.driver;

/** Memory that a driver's kernels can use. */
public interface Buffer {
  /** Returns the object that the binding knows it by. */
  Object handle();

  /** Undoes whatever made it. Nothing in any queue uses it any more. */
  void close();
}
