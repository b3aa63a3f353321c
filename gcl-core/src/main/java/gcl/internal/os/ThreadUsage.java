package gcl.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * What the calling thread has used of the processor, from {@code getrusage}.
 *
 * @param sleeps the times that it has given up its core of its own accord, yields excepted
 */
public record ThreadUsage(long userNanos, long systemNanos, long sleeps) {
  /** Returns the usage so far. Where the system cannot tell, all time passes for the user's. */
  public static ThreadUsage now() {
    return Libc.AVAILABLE && !Thread.currentThread().isVirtual()
        ? Linux.read()
        : new ThreadUsage(System.nanoTime(), 0, 0);
  }

  /** Returns the usage since an earlier reading. */
  public ThreadUsage since(ThreadUsage earlier) {
    return new ThreadUsage(
        userNanos - earlier.userNanos, systemNanos - earlier.systemNanos, sleeps - earlier.sleeps);
  }

  /** Links the function at its first use. */
  private static final class Linux {
    private static final int RUSAGE_THREAD = 1;

    // The words of struct rusage.
    private static final int UTIME = 0;
    private static final int STIME = 2;
    private static final int NVCSW = 16;
    private static final int WORDS = 18;

    private static final MethodHandle GETRUSAGE =
        Libc.function(
            "getrusage",
            FunctionDescriptor.ofVoid(JAVA_INT, ADDRESS),
            Linker.Option.critical(true));

    static ThreadUsage read() {
      long[] rusage = new long[WORDS];
      try {
        GETRUSAGE.invokeExact(RUSAGE_THREAD, MemorySegment.ofArray(rusage));
      } catch (Throwable t) {
        throw Libc.failure("getrusage", t);
      }
      return new ThreadUsage(nanos(rusage, UTIME), nanos(rusage, STIME), rusage[NVCSW]);
    }

    private static long nanos(long[] rusage, int timeval) {
      return rusage[timeval] * 1_000_000_000 + rusage[timeval + 1] * 1_000;
    }
  }
}
