package gcl.gpu.opencl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import gcl.internal.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.function.Supplier;

/**
 * Gives the JVM its signals back. The LLVM inside PoCL and other drivers takes them over, once, as
 * it starts. The JVM uses SIGSEGV to stop threads, and dies as soon as two of them stop together.
 */
final class SignalGuard {
  private static final int SIGNALS = 32;

  /** More than any C library's {@code struct sigaction}. */
  private static final long ACTION_BYTES = 256;

  private SignalGuard() {}

  /** Makes a call that may start the driver's compiler, and restores the handlers after it. */
  static synchronized <T> T around(Supplier<T> call) {
    if (!Libc.AVAILABLE) {
      return call.get();
    }
    MethodHandle sigaction =
        Libc.function("sigaction", FunctionDescriptor.ofVoid(JAVA_INT, ADDRESS, ADDRESS));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment saved = arena.allocate(SIGNALS * ACTION_BYTES, Long.BYTES);
      for (int signal = 1; signal < SIGNALS; signal++) {
        act(sigaction, signal, MemorySegment.NULL, saved.asSlice(signal * ACTION_BYTES));
      }
      try {
        return call.get();
      } finally {
        for (int signal = 1; signal < SIGNALS; signal++) {
          act(sigaction, signal, saved.asSlice(signal * ACTION_BYTES), MemorySegment.NULL);
        }
      }
    }
  }

  /** Fails, harmlessly, for the signals that cannot be handled. */
  private static void act(
      MethodHandle sigaction, int signal, MemorySegment set, MemorySegment old) {
    try {
      sigaction.invokeExact(signal, set, old);
    } catch (Throwable t) {
      throw Libc.failure("sigaction", t);
    }
  }
}
