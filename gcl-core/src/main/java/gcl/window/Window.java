package gcl.window;

import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.internal.runtime.GroupCommunicator;
import java.lang.foreign.MemorySegment;

/**
 * Memory on each rank that all ranks read and write on their own. Only the library implements it.
 *
 * <p>Ranks are numbered as in the communicator, and every offset, length and stride is in bytes.
 * Arguments come in the order in which the data flows. Bad ones throw before any byte moves.
 *
 * <p>A transfer is <em>complete</em> when this rank may use its span again: when a blocking call
 * returns, or its {@link Transfer} says so. This rank's later calls then see its effect. Other
 * ranks are sure to see it only after a {@link #fence}, a {@link #barrier} or a raised flag.
 *
 * <p>An atomic call is atomic only against the same call on the same cell, as in MPI.
 */
public interface Window extends AutoCloseable {
  /**
   * Allocates this rank's part, zeroed. Collective; each rank names its own size, which may be 0.
   *
   * @throws IllegalArgumentException on all ranks, if a size is negative or does not fit in memory
   */
  static Window allocate(Communicator comm, long bytes) {
    var group = GroupCommunicator.of(comm);
    return group.collective("Window.allocate", () -> WindowSetup.open(group, bytes));
  }

  /** Returns this rank's part, which is aligned to a cache line and dies with the window. */
  MemorySegment segment();

  /** Returns the size of a rank's part. */
  long bytes(int rank);

  /** Returns whether puts and gets reach this rank's part by plain copies, rather than by MPI. */
  boolean isDirect(int rank);

  /** Copies all of {@code source} to a rank's part. */
  void put(Span source, int rank, long offset);

  /** Copies a region of {@code source} to a region of a rank's part that has as many bytes. */
  void put(Span source, Region from, int rank, Region to);

  /** Fills {@code into} from a rank's part. */
  void get(int rank, long offset, Span into);

  /** Copies a region of a rank's part to a region of {@code into} that has as many bytes. */
  void get(int rank, Region from, Span into, Region to);

  /**
   * Adds {@code scale} times each element of {@code source} to a rank's part, atomically for each
   * element against other accumulates. Elements are ints, longs, floats or doubles, as the span
   * says, and need no alignment.
   */
  void accumulate(Scale scale, Span source, int rank, long offset);

  /** Accumulates between two regions of as many bytes, whose pieces hold whole elements. */
  void accumulate(Scale scale, Span source, Region from, int rank, Region to);

  /** Starts a put. Any {@code start} method may complete its transfer before it returns. */
  default Transfer startPut(Span source, int rank, long offset) {
    return startPut(source, sized(0, source), rank, sized(offset, source));
  }

  /** Starts a put between regions. */
  Transfer startPut(Span source, Region from, int rank, Region to);

  /** Starts a get. */
  default Transfer startGet(int rank, long offset, Span into) {
    return startGet(rank, sized(offset, into), into, sized(0, into));
  }

  /** Starts a get between regions. */
  Transfer startGet(int rank, Region from, Span into, Region to);

  /** Starts an accumulate. */
  default Transfer startAccumulate(Scale scale, Span source, int rank, long offset) {
    return startAccumulate(scale, source, sized(0, source), rank, sized(offset, source));
  }

  /** Starts an accumulate between regions. */
  Transfer startAccumulate(Scale scale, Span source, Region from, int rank, Region to);

  /**
   * Completes all of this rank's transfers with {@code rank}, and makes them visible to all. It is
   * local, like {@code MPI_Win_flush}. The counterpart of {@code MPI_Win_fence} is {@link
   * #barrier}.
   */
  void fence(int rank);

  /** Completes all of this rank's transfers, and makes them visible to all. Local. */
  void fence();

  /**
   * Returns once every rank's transfers, and its stores to its own part, are complete and visible
   * to all. Collective over the communicator, which must still be open.
   */
  void barrier();

  /** Adds to the long at an aligned offset atomically, and returns what it held. */
  long fetchAndAdd(int rank, long offset, long amount);

  /** Replaces the long at an aligned offset atomically, and returns what it held. */
  long swap(int rank, long offset, long value);

  /** Swaps only if the long is {@code expected}, and in any case returns what it held. */
  long compareAndSwap(int rank, long offset, long expected, long value);

  /** Is {@link #fetchAndAdd} for an int. */
  int fetchAndAddInt(int rank, long offset, int amount);

  /** Is {@link #swap} for an int. */
  int swapInt(int rank, long offset, int value);

  /** Is {@link #compareAndSwap} for an int. */
  int compareAndSwapInt(int rank, long offset, int expected, int value);

  /**
   * Puts, fences, and then raises a flag in the same rank's part. A flag is a long at an aligned
   * offset, and raising it adds 1, so that it can count the puts of many ranks and steps.
   */
  default void putAndRaise(Span source, int rank, long offset, long flag) {
    putAndRaise(source, sized(0, source), rank, sized(offset, source), flag);
  }

  /** Puts between regions, fences, and then raises a flag. */
  void putAndRaise(Span source, Region from, int rank, Region to, long flag);

  /** Waits until a flag in this rank's own part is at least {@code count}. */
  void awaitFlag(long flag, long count);

  /**
   * Fences, and frees the window. Every rank calls it, but none waits for the others to: a part
   * keeps its contents until the last rank has closed, so a late access is still right.
   */
  @Override
  void close();

  private static Region sized(long offset, Span span) {
    return Region.of(offset, span.segment().byteSize());
  }
}
