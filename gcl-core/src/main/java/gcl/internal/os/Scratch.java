package gcl.internal.os;

import java.lang.foreign.MemorySegment;

/** Native memory that grows to the most that is asked of it, and is used again and again. */
public final class Scratch implements AutoCloseable {
  private NativeBuffer block = NativeBuffer.allocate(0);

  /** Returns memory with no set contents, which is the caller's until the next call. */
  public MemorySegment take(long bytes) {
    if (block.segment().byteSize() < bytes) {
      block.close();
      block = NativeBuffer.allocate(bytes + bytes / 4);
    }
    return block.segment().asSlice(0, bytes);
  }

  /** Returns all of the present memory. */
  public MemorySegment all() {
    return block.segment();
  }

  @Override
  public void close() {
    block.close();
  }
}
