package gcl.io;

import gcl.os.Block;
import java.lang.foreign.MemorySegment;

/** Native memory that grows to the most that is asked of it, and is used again and again. */
final class Workspace implements AutoCloseable {
  private Block block = Block.allocate(0);

  /** Returns memory with no set contents, which is valid until the next call. */
  MemorySegment take(long bytes) {
    if (bytes > block.segment().byteSize()) {
      block.close();
      block = Block.allocate(bytes);
    }
    return block.segment().asSlice(0, bytes);
  }

  @Override
  public void close() {
    block.close();
  }
}
