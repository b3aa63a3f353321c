package gcl.internal.transport;

/** Hands an object to another rank of the same JVM, by a number that fits in a message. */
public interface SharedHeap {
  /** Keeps {@code object} until it is taken, and returns its handle. */
  long put(Object object);

  /** Removes and returns the object with this handle. */
  <T> T take(long handle, Class<T> type);
}
