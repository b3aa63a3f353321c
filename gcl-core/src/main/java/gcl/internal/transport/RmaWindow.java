package gcl.internal.transport;

import gcl.internal.os.NativeBuffer;
import gcl.internal.transport.mpi.binding.MpiWindow.Atomic;
import gcl.internal.transport.mpi.binding.MpiWindow.Verb;
import gcl.internal.transport.mpi.binding.Pieces;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;

/**
 * One block on each of some ranks, all open to one-sided access from all of them. Ranks are
 * numbered as members, and offsets count from a block's start.
 *
 * <p>What starts an operation returns its test, which tells that this rank's side is complete and
 * keeps saying so. Until then the transport keeps the operation's memory alive.
 */
public interface RmaWindow {

  /** Returns whether {@link #start} can work on this memory, rather than on a borrowed buffer. */
  boolean takes(MemorySegment memory);

  /** Returns at least {@code bytes} with arbitrary contents. */
  NativeBuffer borrow(long bytes);

  /** Takes back a buffer whose operations are complete. */
  void giveBack(NativeBuffer buffer);

  /** Starts a transfer between {@code data} and as many bytes of a rank's block. */
  BooleanSupplier start(Verb verb, ScalarType type, MemorySegment data, int rank, Pieces pieces);

  /** Starts the one atomic operation that may be under way. */
  BooleanSupplier startAtomic(
      Atomic atomic, ScalarType type, int rank, long offset, long value, long expected);

  /** Returns what the atomic operation fetched, once it has been tested and flushed. */
  long fetched(ScalarType type);

  /** Starts a read of the first byte of a rank's block, to learn that the rank answers. */
  BooleanSupplier ping(int rank);

  /** Blocks until all operations on a rank have taken effect there. */
  void flush(int rank);

  /** Orders this rank's own loads and stores with one-sided operations. */
  void sync();

  /** Ends this rank's access without waiting. Its block is closed once all members have done so. */
  void close();
}
