package gcl.window;

import static gcl.internal.kernel.Raw.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.os.NativeBuffer;
import gcl.internal.transport.mpi.binding.MpiWindow.Atomic;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;

/**
 * One rank's share of a window, as a rank that has it mapped sees it: some locks, each on cache
 * lines of its own, and then the data.
 *
 * <p>The data is cut into stripes, which take the locks in turn. An element belongs to the stripe
 * of its first byte. Locks, unlike a compare-and-set for each element, allow vector instructions
 * and elements that are not aligned.
 */
final class WindowPart {
  private static final int LOCKS = 16;
  private static final int STRIPE_SHIFT = 16;
  private static final VarHandle INT = JAVA_INT.varHandle();
  private static final VarHandle LONG = JAVA_LONG.varHandle();

  /** Where the data begins in the block. */
  static final long HEADER_BYTES = (long) LOCKS * NativeBuffer.ALIGNMENT;

  /** A long in the header for a lock that is taken through MPI. */
  static final long MPI_LOCK = NativeBuffer.ALIGNMENT / 2;

  final NativeBuffer block;
  final MemorySegment data;
  private final long locks;

  WindowPart(NativeBuffer block) {
    this.block = block;
    data = block.segment().asSlice(HEADER_BYTES);
    locks = block.segment().address();
  }

  /** Returns the lock that guards the element at {@code offset}. */
  static int lockOf(long offset) {
    return (int) (offset >>> STRIPE_SHIFT) & (LOCKS - 1);
  }

  /** Returns the bytes of the elements that begin in one stripe, from {@code offset} on. */
  static long restOfStripe(long offset, int elementBytes) {
    long rest = (((offset >>> STRIPE_SHIFT) + 1) << STRIPE_SHIFT) - offset;
    return (rest + elementBytes - 1) & -elementBytes;
  }

  boolean tryLock(int lock) {
    try {
      return INT.compareAndSet(MEMORY, addressOf(lock), 0, 1);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  void unlock(int lock) {
    try {
      INT.setRelease(MEMORY, addressOf(lock), 0);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Updates an int or a long whose lock the caller holds, and returns what it held. */
  long update(Atomic atomic, ScalarType type, long offset, long value, long expected) {
    long old = type == ScalarType.LONG ? data.get(JAVA_LONG, offset) : data.get(JAVA_INT, offset);
    if (atomic != Atomic.COMPARE_AND_SWAP || old == expected) {
      long next = atomic == Atomic.ADD ? old + value : value;
      if (type == ScalarType.LONG) {
        LONG.setRelease(data, offset, next); // a rank that waits for a flag takes no lock
      } else {
        INT.setRelease(data, offset, (int) next);
      }
    }
    return old;
  }

  long flag(long offset) {
    return (long) LONG.getAcquire(data, offset);
  }

  private long addressOf(int lock) {
    return locks + (long) lock * NativeBuffer.ALIGNMENT;
  }
}
