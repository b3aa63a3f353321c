package gcl.internal.exchange;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.kernel.Raw;
import gcl.internal.os.NativeBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;

/**
 * The state of one rank's share of the straight copies with a neighbour, in memory that both see.
 * Counts run on over all steps, so they are never reset under a reader.
 *
 * <pre>
 *   0    the step that the owner has begun
 *   128  tasks of its share that are claimed
 *   256  tasks of its share that are done
 * </pre>
 */
final class DirectCopyState {
  private static final VarHandle COUNT = JAVA_LONG.varHandle().withInvokeExactBehavior();
  private static final long BEGUN = 0;
  private static final long CLAIMED = NativeBuffer.ALIGNMENT;
  private static final long COPIED = 2 * CLAIMED;

  static final long BYTES = 3 * CLAIMED;

  /** In place of the step that has begun: the owner has failed, and its fields mean nothing. */
  static final long ABANDONED = -1;

  /** Keeps the memory mapped. */
  private final MemorySegment counts;

  private final long address;

  /** Creates a state for a neighbour in this process. */
  DirectCopyState() {
    this(NativeBuffer.allocate(BYTES).segment());
  }

  /** Takes memory that begins with {@link #BYTES} of zeros. */
  DirectCopyState(MemorySegment memory) {
    counts = memory.asSlice(0, BYTES);
    address = counts.address();
  }

  /** Releases the owner's fields, and all it wrote to them, for this step. */
  void publishBegun(long step) {
    COUNT.setRelease(Raw.MEMORY, address + BEGUN, step);
  }

  /** Takes the fields back, before the owner writes to them again. */
  void publishAbandoned() {
    COUNT.setVolatile(Raw.MEMORY, address + BEGUN, ABANDONED);
    VarHandle.storeStoreFence();
  }

  long begun() {
    return load(BEGUN);
  }

  /**
   * Claims the next task and returns its count, or returns -1 if {@code limit} are claimed. Both
   * ranks' fields stay put while a claimed task is not yet done.
   */
  long claim(long limit) {
    for (long next = load(CLAIMED); next < limit; next = load(CLAIMED)) {
      if ((boolean) COUNT.compareAndSet(Raw.MEMORY, address + CLAIMED, next, next + 1)) {
        return next;
      }
    }
    return -1;
  }

  /** Releases a claimed task: its reads of both ranks' cells and its writes to their ghosts. */
  void publishCopied() {
    long _ = (long) COUNT.getAndAdd(Raw.MEMORY, address + COPIED, 1L);
  }

  long copied() {
    return load(COPIED);
  }

  private long load(long offset) {
    try {
      return (long) COUNT.getAcquire(Raw.MEMORY, address + offset);
    } finally {
      Reference.reachabilityFence(counts);
    }
  }
}
