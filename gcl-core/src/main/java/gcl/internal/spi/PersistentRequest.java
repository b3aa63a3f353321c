package gcl.internal.spi;

/** A persistent send or receive. Starting and testing it allocate nothing on the heap. */
public interface PersistentRequest extends AutoCloseable {
  /** Starts the transfer, whose last run is complete. */
  void start();

  /** Returns whether the last run is complete, and keeps saying so once it is. */
  boolean test();

  /** Frees the transfer. If it is under way, the transport keeps its memory alive. */
  @Override
  void close();
}
