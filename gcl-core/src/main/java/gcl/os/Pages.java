package gcl.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;

/** Linux's calls for mapping memory. */
final class Pages {
  private static final int PROT_READ_WRITE = 0x3;
  static final int MAP_PRIVATE_ANONYMOUS = 0x22;
  static final int MADV_DONTNEED = 4;
  static final int MADV_HUGEPAGE = 14;

  private static final MethodHandle MMAP =
      Libc.function(
          "mmap",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
  private static final MethodHandle MUNMAP =
      Libc.function("munmap", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG));
  private static final MethodHandle MADVISE =
      Libc.function("madvise", FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_INT));

  private Pages() {}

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
  static void madvise(long address, long length, int advice) {
    try {
      MADVISE.invokeExact(address, length, advice);
    } catch (Throwable t) {
      throw Libc.failure("madvise", t);
    }
  }
}
