package gcl.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import gcl.internal.os.Libc;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds out whether the MPI that this process has loaded takes CUDA's addresses. */
public final class AwareMpi {
  private static final List<String> SWITCHES =
      List.of("MPICH_RDMA_ENABLED_CUDA", "MPICH_GPU_SUPPORT_ENABLED", "MV2_USE_CUDA");

  private AwareMpi() {}

  /** Asks the environment and the library. MPI has been started. */
  public static boolean detect() {
    return decide(System.getenv(), ask());
  }

  /**
   * A switch that is off forbids it. One that is on does not overrule a library that says no, since
   * a variable left from another MPI would then crash this one.
   */
  static boolean decide(Map<String, String> environment, Optional<Boolean> library) {
    List<String> set = SWITCHES.stream().map(environment::get).filter(Objects::nonNull).toList();
    boolean on = set.contains("1");
    return (on || set.isEmpty()) && library.orElse(on);
  }

  /** Calls the query that Open MPI and MPICH have in common, if the library has it. */
  @SuppressWarnings("restricted")
  private static Optional<Boolean> ask() {
    try {
      MemorySegment query = global("MPIX_Query_cuda_support");
      if (query.address() == 0) {
        return Optional.empty();
      }
      MethodHandle call =
          Linker.nativeLinker().downcallHandle(query, FunctionDescriptor.of(JAVA_INT));
      // Open MPI 4's answer only says how it was built. This variable holds its parameter of the
      // same name, without which it copies from a device's address as if it were the host's.
      MemorySegment enabled = global("opal_cuda_support");
      return Optional.of(
          (int) call.invokeExact() == 1
              && (enabled.address() == 0 || enabled.reinterpret(1).get(JAVA_BOOLEAN, 0)));
    } catch (Throwable t) {
      throw new LinkageError("cannot ask MPI whether it supports CUDA", t);
    }
  }

  /** Returns the address of one of the process's global symbols, or 0. */
  private static MemorySegment global(String symbol) {
    return MemorySegment.ofAddress(Libc.symbol(Libc.GLOBAL_SCOPE, symbol));
  }
}
