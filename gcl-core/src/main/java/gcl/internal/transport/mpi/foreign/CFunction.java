package gcl.internal.transport.mpi.foreign;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.os.Libc;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;

/**
 * A C function of integers and pointers.
 *
 * <p>On 64-bit Linux each such argument takes a whole register or stack word, and a function
 * ignores those it does not declare. So one constant method handle serves every function of every
 * ABI, whether its handles are ints or pointers, and a rank links two stubs as it starts, not
 * thirty. Of an int result only the low half counts.
 */
record CFunction(String name, MemorySegment address) {
  private static final int WORDS = 8;

  private static final MethodHandle CALL = link(WORDS);
  private static final MethodHandle BRIEF_CALL = link(WORDS, Linker.Option.critical(false));

  /** For the calls on windows, and apart so that only their users link it. */
  private static final class Wide {
    static final int WORDS = 13;
    static final MethodHandle CALL = link(WORDS).asSpreader(long[].class, WORDS);
  }

  /** Finds a function of the C library. */
  static CFunction ofLibc(String name) {
    return new CFunction(name, Linker.nativeLinker().defaultLookup().findOrThrow(name));
  }

  /** Calls the function where speed does not matter. */
  long call(long... arguments) {
    if (arguments.length > WORDS) {
      return callWide(Arrays.copyOf(arguments, Wide.WORDS));
    }
    long[] a = Arrays.copyOf(arguments, WORDS);
    try {
      return (long) CALL.invokeExact(address, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    } catch (Throwable t) {
      throw Libc.failure(name, t);
    }
  }

  private long callWide(long[] arguments) {
    try {
      return (long) Wide.CALL.invokeExact(address, arguments);
    } catch (Throwable t) {
      throw Libc.failure(name, t);
    }
  }

  /**
   * Calls the function with no allocation.
   *
   * @param brief promises that it returns soon and calls no Java. That saves the JVM a memory
   *     fence, which would wait for MPI's stores to lines that another core holds.
   */
  long callFast(boolean brief, long a, long b, long c, long d, long e, long f, long g) {
    try {
      return brief
          ? (long) BRIEF_CALL.invokeExact(address, a, b, c, d, e, f, g, 0L)
          : (long) CALL.invokeExact(address, a, b, c, d, e, f, g, 0L);
    } catch (Throwable t) {
      throw Libc.failure(name, t);
    }
  }

  @SuppressWarnings("restricted")
  private static MethodHandle link(int count, Linker.Option... options) {
    var words = Collections.nCopies(count, JAVA_LONG).toArray(MemoryLayout[]::new);
    return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, words), options);
  }
}
