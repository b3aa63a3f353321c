package gcl.internal.transport.mpi.foreign;

import gcl.internal.os.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A library loaded for good, with its symbols made global: Open MPI's plug-ins look for them there,
 * and the JDK's own loader keeps them local.
 */
record SharedObject(String file, long handle) {
  private static final int RTLD_LAZY_GLOBAL = 0x101;

  private static final CFunction DLOPEN = CFunction.ofLibc("dlopen");
  private static final CFunction DLERROR = CFunction.ofLibc("dlerror");

  /** Loads a path, or a bare name from where the system's loader looks. */
  @SuppressWarnings("restricted")
  static SharedObject open(String file) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      long handle = DLOPEN.call(arena.allocateFrom(file).address(), RTLD_LAZY_GLOBAL);
      if (handle != 0) {
        return new SharedObject(file, handle);
      }
      long error = DLERROR.call();
      throw new IOException(
          error == 0
              ? file + ": cannot be loaded"
              : MemorySegment.ofAddress(error).reinterpret(Long.MAX_VALUE).getString(0));
    }
  }

  /** Returns whether this library, or one that it needs, defines {@code symbol}. */
  boolean has(String symbol) {
    return Libc.symbol(handle, symbol) != 0;
  }

  /**
   * Returns the address that a C program would be linked to, or 0. It may lie outside the library:
   * a host program has its own copies of Open MPI's variables, and a profiler wraps the functions.
   */
  long find(String symbol) {
    long global = Libc.symbol(Libc.GLOBAL_SCOPE, symbol);
    return global != 0 ? global : Libc.symbol(handle, symbol);
  }
}
