package gcl.internal.exchange;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.kernel.Raw;
import gcl.internal.os.NativeBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.stream.LongStream;

/**
 * Slots in shared memory that two ranks pass back and forth: a rank sends its next chunks in the
 * slots that it has just emptied. Those are in its cache. A slot that only the other rank reads
 * would have to be won back first, line by line, which takes as long as fetching it.
 *
 * <p>Each rank brings one half, and starts with the slots in it:
 *
 * <pre>
 *   0    chunks that this rank has sent   stored after it has filled a slot
 *   128  the slots, each beginning on a cache line
 * </pre>
 *
 * A count is stored with release and loaded with acquire, so whoever sees it also sees the slots as
 * they were left, on any processor.
 */
final class SlotRing {
  private static final VarHandle COUNT = JAVA_LONG.varHandle().withInvokeExactBehavior();
  private static final long FIRST_SLOT = NativeBuffer.ALIGNMENT;
  private static final int CACHE_LINE = 64;
  private static final int SHORT_CHUNK = 4096;

  /** This rank's half, then the other's. They also keep the memory mapped. */
  private final MemorySegment[] slots;

  private final long ownCount;
  private final long otherCount;

  /** Keeps the JIT from dropping the loads. */
  @SuppressWarnings("UnusedVariable")
  private long prefetched;

  /** Takes two halves of {@link #halfBytes}, with a slot of each of these sizes in both. */
  SlotRing(MemorySegment own, MemorySegment other, long[] slotBytes) {
    ownCount = own.asSlice(0, FIRST_SLOT).address();
    otherCount = other.asSlice(0, FIRST_SLOT).address();
    slots = new MemorySegment[2 * slotBytes.length];
    long offset = FIRST_SLOT;
    for (int n = 0; n < slotBytes.length; n++) {
      slots[n] = own.asSlice(offset, slotBytes[n]);
      slots[slotBytes.length + n] = other.asSlice(offset, slotBytes[n]);
      offset += aligned(slotBytes[n]);
    }
  }

  /** Returns the size of a half with these slots. */
  static long halfBytes(long[] slotBytes) {
    return FIRST_SLOT + LongStream.of(slotBytes).map(SlotRing::aligned).sum();
  }

  /** Returns by how many chunks a rank's sending may run ahead of its receiving. */
  int lead() {
    return slots.length / 2;
  }

  /** Returns the slot in which this rank sends the chunk that has {@code count} before it. */
  MemorySegment outgoing(long count) {
    return slots[(int) (count % slots.length)];
  }

  /** Returns the slot in which such a chunk arrives. */
  MemorySegment incoming(long count) {
    return outgoing(count + lead());
  }

  /**
   * Loads every line of a short chunk that has arrived. They then travel together, where a kernel
   * would wait for a few at a time. For a longer chunk the processor does better by itself.
   */
  void prefetch(long count) {
    MemorySegment slot = incoming(count);
    long sum = 0;
    for (long at = 0; slot.byteSize() <= SHORT_CHUNK && at < slot.byteSize(); at += CACHE_LINE) {
      sum += Raw.word(slot.address() + at, 0);
    }
    prefetched = sum;
  }

  void publishSent(long count) {
    COUNT.setRelease(Raw.MEMORY, ownCount, count);
  }

  /** Returns how many chunks the other rank has sent. */
  long arrived() {
    return (long) COUNT.getAcquire(Raw.MEMORY, otherCount);
  }

  private static long aligned(long bytes) {
    return Math.ceilDiv(bytes, NativeBuffer.ALIGNMENT) * NativeBuffer.ALIGNMENT;
  }
}
