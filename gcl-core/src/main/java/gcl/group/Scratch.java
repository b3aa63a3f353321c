package gcl.group;

import gcl.os.Block;
import java.lang.foreign.MemorySegment;

/** Room for the values that a collective holds on their way. */
final class Scratch {
  private static final long LARGEST_KEPT = 4 << 20;

  private MemorySegment kept = MemorySegment.NULL;

  /** Returns native memory that is the caller's until the next call. Its contents are arbitrary. */
  MemorySegment take(long bytes) {
    if (bytes > LARGEST_KEPT) {
      return Block.allocate(bytes).segment();
    }
    if (kept.byteSize() < bytes) {
      kept = Block.allocate(Math.min(2 * bytes, LARGEST_KEPT)).segment();
    }
    return kept.asSlice(0, bytes);
  }
}
