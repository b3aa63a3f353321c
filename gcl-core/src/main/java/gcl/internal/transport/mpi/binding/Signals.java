package gcl.internal.transport.mpi.binding;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import gcl.internal.os.Libc;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Map;

/**
 * Keeps the network libraries under MPI away from the JVM's signals. UCX and PSM take over SIGSEGV
 * as they load, and the JVM, which uses it for null checks, then dies at its next compiled one.
 */
public final class Signals {
  private static final Map<String, String> HANDS_OFF =
      Map.of(
          "UCX_ERROR_SIGNALS", "",
          "UCX_DEBUG_SIGNO", "0",
          "IPATH_NO_BACKTRACE", "1",
          "HFI_NO_BACKTRACE", "1");

  private static final int SIGINT = 2;
  private static final int SIGTERM = 15;
  private static final MemorySegment DEFAULT_ACTION = MemorySegment.NULL;

  private Signals() {}

  /** Sets the variables that tell them so. Call this before MPI's library is loaded. */
  public static void protect() {
    HANDS_OFF.forEach((name, value) -> Libc.setVariable(name, value, /* replaces= */ true));
  }

  /** Lets Ctrl-C and a launcher end a JVM that is exiting already, which would ignore them. */
  public static void allowTermination() {
    MethodHandle signal = Libc.function("signal", FunctionDescriptor.ofVoid(JAVA_INT, ADDRESS));
    try {
      signal.invokeExact(SIGINT, DEFAULT_ACTION);
      signal.invokeExact(SIGTERM, DEFAULT_ACTION);
    } catch (Throwable t) {
      throw Libc.failure("signal", t);
    }
  }
}
