package gcl.internal.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Zeroed native memory of the library's own, aligned to a cache line.
 *
 * <p>Closing a buffer gives its pages back at once, but its addresses stay mapped until the segment
 * is unreachable. Code that holds the segment can therefore use raw addresses with no check: an
 * access that races with {@code close} is harmless.
 *
 * @param segment the memory, in an automatic arena
 * @param release gives the pages back
 */
public record NativeBuffer(MemorySegment segment, Runnable release) implements AutoCloseable {
  /** Two cache lines, since processors fetch them in pairs. */
  public static final int ALIGNMENT = 128;

  /** Below this, whole pages waste more than they save. */
  static final long SMALLEST_MAPPING = 32 << 10;

  /** Reserves memory. A page becomes real when first written, near the core that writes it. */
  public static NativeBuffer allocate(long bytes) {
    if (!Libc.AVAILABLE) {
      return new NativeBuffer(Arena.ofAuto().allocate(bytes, ALIGNMENT), () -> {});
    }
    return bytes >= SMALLEST_MAPPING ? Slab.allocate(bytes) : small(bytes);
  }

  /** Keeps the buffers of this thread, and of those that it starts, on huge pages of their own. */
  public static void separatePages() {
    if (Libc.AVAILABLE) {
      Slab.separate();
    }
  }

  /** What an automatic arena itself allocates is limited by the size of the Java heap. */
  @SuppressWarnings("restricted")
  private static NativeBuffer small(long bytes) {
    long start = Pages.calloc(bytes + ALIGNMENT);
    if (start == 0) {
      throw Pages.refusal(bytes);
    }
    MemorySegment memory =
        MemorySegment.ofAddress(Math.ceilDiv(start, ALIGNMENT) * ALIGNMENT)
            .reinterpret(bytes, Arena.ofAuto(), _ -> Pages.free(start));
    return new NativeBuffer(memory, () -> Pages.release(memory));
  }

  @Override
  public void close() {
    release.run();
  }
}
