package gcl.internal.os;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** Calls into the C library. The constants that go with these calls are those of 64-bit Linux. */
public final class Libc {
  /** Whether this is Linux on a processor whose constants we know. */
  public static final boolean AVAILABLE =
      "Linux".equals(System.getProperty("os.name"))
          && System.getProperty("os.arch", "").matches("amd64|aarch64|ppc64le|riscv64");

  private Libc() {}

  /** Returns a handle on a function of the C library. */
  @SuppressWarnings("restricted")
  public static MethodHandle function(
      String name, FunctionDescriptor signature, Linker.Option... options) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature, options);
  }

  /** Wraps what a handle threw, which for a C function is always a fault in our own code. */
  public static IllegalStateException failure(String name, Throwable cause) {
    return new IllegalStateException("cannot call " + name, cause);
  }
}
