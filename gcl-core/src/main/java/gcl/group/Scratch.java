package gcl.group;

import gcl.os.Block;
import java.lang.foreign.MemorySegment;

/** Room for the values that a collective holds on their way. It grows to the most ever needed. */
final class Scratch {
  private Block block = Block.allocate(0);

  /** Returns native memory that is the caller's until the next call. Its contents are arbitrary. */
  MemorySegment take(long bytes) {
    if (block.segment().byteSize() < bytes) {
      block.close();
      block = Block.allocate(bytes + bytes / 4);
    }
    return block.segment().asSlice(0, bytes);
  }
}
