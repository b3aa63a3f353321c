package gcl.internal.os;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Calls into the C library. The constants that go with these calls are those of 64-bit Linux. */
public final class Libc {
  /** Whether this is Linux on a processor whose constants we know. */
  public static final boolean AVAILABLE =
      "Linux".equals(System.getProperty("os.name"))
          && System.getProperty("os.arch", "").matches("amd64|aarch64|ppc64le|riscv64");

  /** {@code RTLD_DEFAULT}. */
  public static final long GLOBAL_SCOPE = 0;

  /** Apart, so that the function is looked up only where it exists. */
  private static final class Loader {
    static final MethodHandle DLSYM =
        function("dlsym", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
  }

  private Libc() {}

  /** Returns a handle on a function of the C library. */
  @SuppressWarnings("restricted")
  public static MethodHandle function(
      String name, FunctionDescriptor signature, Linker.Option... options) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature, options);
  }

  /**
   * Returns a handle on the function that a C program would call, which a preloaded library may
   * have replaced. An MPI does so to learn that memory which it has registered is gone.
   */
  @SuppressWarnings("restricted")
  static MethodHandle replaceable(String name, FunctionDescriptor signature) {
    long address = symbol(GLOBAL_SCOPE, name);
    return Linker.nativeLinker().downcallHandle(MemorySegment.ofAddress(address), signature);
  }

  /** Returns the address of a symbol in what {@code dlopen} gave or the global scope, or else 0. */
  public static long symbol(long scope, String name) {
    try (Arena arena = Arena.ofConfined()) {
      return (long) Loader.DLSYM.invokeExact(scope, arena.allocateFrom(name).address());
    } catch (Throwable t) {
      throw failure("dlsym", t);
    }
  }

  /** Sets a variable of the environment that C code sees. */
  public static void setVariable(String name, String value, boolean replaces) {
    MethodHandle setenv = function("setenv", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_INT));
    try (Arena arena = Arena.ofConfined()) {
      setenv.invokeExact(arena.allocateFrom(name), arena.allocateFrom(value), replaces ? 1 : 0);
    } catch (Throwable t) {
      throw failure("setenv", t);
    }
  }

  /** Wraps what a handle threw, which for a C function is always a fault in our own code. */
  public static IllegalStateException failure(String name, Throwable cause) {
    return new IllegalStateException("cannot call " + name, cause);
  }
}
