package gcl.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Zeroed native memory of the library's own, aligned to a cache line.
 *
 * <p>Closing a block gives its pages back at once, but its addresses stay mapped until the segment
 * is unreachable. Code that holds the segment can therefore use raw addresses with no check: an
 * access that races with {@code close} is harmless.
 *
 * @param segment the memory, in an automatic arena
 * @param release gives the pages back
 */
public record Block(MemorySegment segment, Runnable release) implements AutoCloseable {
  /** Two cache lines, since processors fetch them in pairs. */
  public static final int ALIGNMENT = 128;

  /** Below this, whole pages waste more than they save. */
  private static final long SMALLEST_MAPPING = 32 << 10;

  /** Reserves memory. A page becomes real when first written, near the core that writes it. */
  public static Block allocate(long bytes) {
    return bytes >= SMALLEST_MAPPING && Libc.AVAILABLE
        ? Slab.allocate(bytes)
        : new Block(Arena.ofAuto().allocate(bytes, ALIGNMENT), () -> {});
  }

  @Override
  public void close() {
    release.run();
  }
}
