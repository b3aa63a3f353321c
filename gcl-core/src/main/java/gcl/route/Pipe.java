package gcl.route;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.kernel.Raw;
import gcl.os.Block;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * Slots in shared memory that one rank fills and one empties, in turn and round and round.
 *
 * <pre>
 *   0    chunks written so far   stored by the writer, after it has filled a slot
 *   128  chunks read so far      stored by the reader, after it has emptied one
 *   256  the slots, each beginning on a cache line
 * </pre>
 *
 * Each count is stored with release and loaded with acquire, so whoever sees a count also sees the
 * slots as they were left, on any processor.
 */
final class Pipe {
  private static final VarHandle COUNT = JAVA_LONG.varHandle().withInvokeExactBehavior();
  private static final long WRITTEN = 0;
  private static final long READ = Block.ALIGNMENT;
  private static final long FIRST_SLOT = 2L * Block.ALIGNMENT;
  private static final int RING_SLOTS = 4;

  /** The slots also keep the memory mapped. */
  private final MemorySegment[] slots;

  private final long address;

  Pipe(MemorySegment memory, long[] slotBytes) {
    address = memory.asSlice(0, FIRST_SLOT).address();
    slots = new MemorySegment[slotBytes.length];
    long offset = FIRST_SLOT;
    for (int n = 0; n < slots.length; n++) {
      slots[n] = memory.asSlice(offset, slotBytes[n]);
      offset += aligned(slotBytes[n]);
    }
  }

  /** Returns the slots of a ring: a few that stay in cache, each fit for any chunk. */
  static long[] ring(Chunk[] chunks) {
    long[] slotBytes = new long[RING_SLOTS];
    Arrays.fill(slotBytes, Arrays.stream(chunks).mapToLong(Chunk::bytes).max().orElseThrow());
    return slotBytes;
  }

  /** Returns slots for two whole steps, with which a writer never has to wait. */
  static long[] buffers(Chunk[] chunks) {
    long[] slotBytes = new long[2 * chunks.length];
    Arrays.setAll(slotBytes, n -> chunks[n % chunks.length].bytes());
    return slotBytes;
  }

  /** Returns the size of a pipe with these slots. */
  static long bytes(long[] slotBytes) {
    return FIRST_SLOT + LongStream.of(slotBytes).map(Pipe::aligned).sum();
  }

  int slots() {
    return slots.length;
  }

  /** Returns the slot for the chunk that has {@code count} others before it. */
  MemorySegment slot(long count) {
    return slots[(int) (count % slots.length)];
  }

  long written() {
    return (long) COUNT.getAcquire(Raw.MEMORY, address + WRITTEN);
  }

  void publishWritten(long count) {
    COUNT.setRelease(Raw.MEMORY, address + WRITTEN, count);
  }

  long read() {
    return (long) COUNT.getAcquire(Raw.MEMORY, address + READ);
  }

  void publishRead(long count) {
    COUNT.setRelease(Raw.MEMORY, address + READ, count);
  }

  private static long aligned(long bytes) {
    return Math.ceilDiv(bytes, Block.ALIGNMENT) * Block.ALIGNMENT;
  }
}
