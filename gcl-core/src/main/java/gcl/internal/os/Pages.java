package gcl.internal.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;

/** Linux's calls for getting memory and giving it back. */
final class Pages {
  private static final int PROT_READ_WRITE = 0x3;
  static final int MAP_PRIVATE_ANONYMOUS = 0x22;
  private static final int MADV_DONTNEED = 4;
  static final int MADV_REMOVE = 9;
  static final int MADV_HUGEPAGE = 14;
  static final int MADV_POPULATE_WRITE = 23;
  static final int MADV_COLLAPSE = 25;

  /**
   * A multiple of every small page size, so that closing a buffer cannot take a neighbour's page.
   */
  static final long GRAIN = System.getProperty("os.arch", "").equals("amd64") ? 4 << 10 : 64 << 10;

  private static final MethodHandle MMAP =
      Libc.replaceable(
          "mmap",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MUNMAP =
      Libc.replaceable("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));
  private static final MethodHandle MADVISE =
      Libc.replaceable("madvise", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));

  private static final MethodHandle CALLOC =
      Libc.replaceable("calloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private static final MethodHandle FREE =
      Libc.replaceable("free", FunctionDescriptor.ofVoid(JAVA_LONG));

  private Pages() {}

  /** Returns the address of zeroed memory from the C library's heap, or 0. */
  static long calloc(long bytes) {
    try {
      return (long) CALLOC.invokeExact(bytes, 1L);
    } catch (Throwable t) {
      throw Libc.failure("calloc", t);
    }
  }

  static void free(long address) {
    try {
      FREE.invokeExact(address);
    } catch (Throwable t) {
      throw Libc.failure("free", t);
    }
  }

  /** Gives back the pages that lie wholly in some memory, which stays mapped. */
  static void release(MemorySegment memory) {
    long begin = Math.ceilDiv(memory.address(), GRAIN) * GRAIN;
    long end = (memory.address() + memory.byteSize()) / GRAIN * GRAIN;
    try {
      if (begin < end) {
        madvise(begin, end - begin, MADV_DONTNEED);
      }
    } finally {
      Reference.reachabilityFence(memory);
    }
  }

  static IllegalArgumentException refusal(long bytes) {
    return new IllegalArgumentException(
        "the system refuses %s of memory; use smaller fields or more hosts"
            .formatted(Bytes.format(bytes)));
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

  /** Returns whether the kernel has taken the advice. */
  static boolean madvise(long address, long length, int advice) {
    try {
      return (int) MADVISE.invokeExact(address, length, advice) == 0;
    } catch (Throwable t) {
      throw Libc.failure("madvise", t);
    }
  }
}
