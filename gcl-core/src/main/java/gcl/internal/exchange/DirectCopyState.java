package gcl.internal.exchange;

import gcl.internal.field.FieldSignature;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * What one rank shows a neighbour in the same JVM: its fields, and the state of its share of the
 * straight copies. Counts run on over all steps, so they are never reset under a reader.
 */
final class DirectCopyState {
  /** Indices 128 bytes apart, and as far from the array's ends. */
  private static final int BEGUN = 16;

  private static final int CLAIMED = 32;
  private static final int COPIED = 48;

  /** In place of the step that has begun: the owner has failed, and its fields mean nothing. */
  static final long ABANDONED = -1;

  private final AtomicLongArray counts = new AtomicLongArray(64);
  private final List<FieldSignature> signatures;
  private final MemorySegment[] fields;

  DirectCopyState(List<FieldSignature> signatures, MemorySegment[] fields) {
    this.signatures = signatures;
    this.fields = fields;
  }

  List<FieldSignature> signatures() {
    return signatures;
  }

  /** Returns the current step's fields. They stay put while a claimed task is not yet done. */
  MemorySegment[] fields() {
    return fields;
  }

  /** Releases the owner's fields, and all it wrote to them, for this step. */
  void publishBegun(long step) {
    counts.setRelease(BEGUN, step);
  }

  /** Takes the fields back, before the owner writes to them again. */
  void publishAbandoned() {
    counts.set(BEGUN, ABANDONED);
    VarHandle.storeStoreFence();
  }

  long begun() {
    return counts.getAcquire(BEGUN);
  }

  /** Claims the next task and returns its count, or returns -1 if {@code limit} are claimed. */
  long claim(long limit) {
    for (long next = counts.getAcquire(CLAIMED); next < limit; next = counts.getAcquire(CLAIMED)) {
      if (counts.compareAndSet(CLAIMED, next, next + 1)) {
        return next;
      }
    }
    return -1;
  }

  /** Releases a claimed task: its reads of both ranks' cells and its writes to their ghosts. */
  void publishCopied() {
    counts.getAndIncrement(COPIED);
  }

  long copied() {
    return counts.getAcquire(COPIED);
  }
}
