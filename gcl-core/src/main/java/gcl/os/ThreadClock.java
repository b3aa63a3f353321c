package gcl.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The processor time that the calling thread has used. It needs {@link Libc#AVAILABLE}. */
public final class ThreadClock {
  private static final int CLOCK_THREAD_CPUTIME_ID = 3;

  private static final MethodHandle CLOCK_GETTIME =
      Libc.function(
          "clock_gettime",
          FunctionDescriptor.ofVoid(JAVA_INT, ADDRESS),
          Linker.Option.critical(true));

  private ThreadClock() {}

  /** Returns the time in nanoseconds. For a virtual thread it is that of its carrier. */
  public static long nanos() {
    long[] timespec = new long[2];
    try {
      CLOCK_GETTIME.invokeExact(CLOCK_THREAD_CPUTIME_ID, MemorySegment.ofArray(timespec));
    } catch (Throwable t) {
      throw Libc.failure("clock_gettime", t);
    }
    return timespec[0] * 1_000_000_000 + timespec[1];
  }
}
