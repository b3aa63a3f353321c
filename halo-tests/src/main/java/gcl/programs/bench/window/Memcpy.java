package gcl.programs.bench.window;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.os.Libc;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The C library's copy, which large transfers are measured against. */
final class Memcpy {
  private static final MethodHandle MEMCPY =
      Libc.function("memcpy", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG));

  private Memcpy() {}

  /** Copies as many bytes as both have. */
  static void copy(MemorySegment from, MemorySegment to) {
    try {
      MEMCPY.invokeExact(to, from, Math.min(from.byteSize(), to.byteSize()));
    } catch (Throwable t) {
      throw Libc.failure("memcpy", t);
    }
  }
}
