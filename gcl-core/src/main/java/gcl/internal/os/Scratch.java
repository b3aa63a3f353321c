package gcl.internal.os;

import java.lang.foreign.MemorySegment;

/** Native memory that grows to the most that is asked of it, and is used again and again. */
public final class Scratch implements AutoCloseable {
  private NativeBuffer buffer = NativeBuffer.allocate(0);

  /** Returns memory with no set contents, which is the caller's until the next call. */
  public MemorySegment take(long bytes) {
    if (buffer.segment().byteSize() < bytes) {
      buffer.close();
      buffer = NativeBuffer.allocate(bytes + bytes / 4);
    }
    return buffer.segment().asSlice(0, bytes);
  }

  /** Returns all of the present memory. */
  public MemorySegment all() {
    return buffer.segment();
  }

  @Override
  public void close() {
    buffer.close();
  }
}
