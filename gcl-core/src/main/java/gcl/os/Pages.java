package gcl.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicInteger;

/** Private memory straight from Linux, on huge pages where it offers them. */
final class Pages {
  private static final long HUGE_PAGE = 2 << 20;
  private static final int PROT_READ_WRITE = 0x3;
  static final int MAP_PRIVATE_ANONYMOUS = 0x22;
  private static final int MADV_DONTNEED = 4;
  private static final int MADV_HUGEPAGE = 14;

  private static final MethodHandle MMAP =
      Libc.function(
          "mmap",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MUNMAP =
      Libc.function("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));
  private static final MethodHandle MADVISE =
      Libc.function("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));

  private static final AtomicInteger mappings = new AtomicInteger();

  private Pages() {}

  @SuppressWarnings("restricted")
  static Block map(long bytes) {
    // Blocks that all began on a page boundary would compete for the same cache sets.
    long stagger = (mappings.getAndIncrement() * 9L & 31) * Block.ALIGNMENT;
    boolean huge = bytes >= HUGE_PAGE;
    long length = stagger + bytes + (huge ? HUGE_PAGE : 0);
    long mapping = mmap(0, length, MAP_PRIVATE_ANONYMOUS, -1);
    if (mapping == -1) {
      throw new IllegalArgumentException(
          "the system refuses %s of memory; use smaller fields or more nodes"
              .formatted(Bytes.format(bytes)));
    }
    long start = huge ? Math.ceilDiv(mapping, HUGE_PAGE) * HUGE_PAGE : mapping;
    if (huge) {
      madvise(start, stagger + bytes, MADV_HUGEPAGE);
    }
    MemorySegment segment =
        MemorySegment.ofAddress(start + stagger)
            .reinterpret(bytes, Arena.ofAuto(), _ -> munmap(mapping, length));
    return new Block(
        segment,
        () -> {
          try {
            madvise(mapping, length, MADV_DONTNEED);
          } finally {
            Reference.reachabilityFence(segment);
          }
        });
  }

  static long mmap(long address, long length, int flags, int descriptor) {
    try {
      return (long) MMAP.invokeExact(address, length, PROT_READ_WRITE, flags, descriptor, 0L);
    } catch (Throwable t) {
      throw Libc.failure("mmap", t);
    }
  }

  static void munmap(long address, long length) {
    try {
      MUNMAP.invokeExact(address, length);
    } catch (Throwable t) {
      throw Libc.failure("munmap", t);
    }
  }

  /** Advice that the kernel declines does no harm, so the result is ignored. */
  private static void madvise(long address, long length, int advice) {
    try {
      MADVISE.invokeExact(address, length, advice);
    } catch (Throwable t) {
      throw Libc.failure("madvise", t);
    }
  }
}
