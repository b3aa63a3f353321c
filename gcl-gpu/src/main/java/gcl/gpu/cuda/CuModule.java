package gcl.gpu.cuda;

import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER;
import static jcuda.driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_IMAGE;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_PTX;
import static jcuda.driver.CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
import static jcuda.driver.JCudaDriver.cuFuncGetAttribute;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataJIT;
import static jcuda.driver.JCudaDriver.cuModuleUnload;

import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JITOptions;

/** PTX that the driver has compiled for a context. */
final class CuModule {
  /** A kernel, and the most lanes that one of its groups can have. */
  record CuFunction(CUfunction handle, int mostLanes) {}

  private static final int LONGEST_LOG = 4096;

  private final CuContext ctx;
  private final CUmodule module = new CUmodule();

  /** Throws what {@code rejection} makes of the cause, if the driver does not take the PTX. */
  CuModule(CuContext ctx, String ptx, Function<String, RuntimeException> rejection) {
    this.ctx = ctx;
    int result = ctx.result(() -> cuModuleLoadData(module, ptx));
    switch (result) {
      case CUDA_ERROR_INVALID_PTX, CUDA_ERROR_INVALID_IMAGE ->
          throw rejection.apply("the CUDA driver cannot compile it. Its log: " + log(ptx));
      case CUDA_ERROR_UNSUPPORTED_PTX_VERSION ->
          throw rejection.apply(
              "it is newer than the CUDA driver; make it with an older compiler, or update the driver");
      default -> CuCalls.check("cuModuleLoadData", result);
    }
  }

  /** Loads rejected PTX once more, to hear why. */
  private String log(String ptx) {
    var options = new JITOptions();
    options.putInt(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, LONGEST_LOG);
    options.putBytes(CU_JIT_ERROR_LOG_BUFFER, new byte[LONGEST_LOG]);
    Pointer text = Pointer.to((ptx + "\0").getBytes(StandardCharsets.UTF_8));
    var _ = ctx.result(() -> cuModuleLoadDataJIT(module, text, options));
    return options.getString(CU_JIT_ERROR_LOG_BUFFER).strip();
  }

  /**
   * This also loads the function, which would otherwise wait for the device at its first launch.
   */
  CuFunction function(String name) {
    var function = new CUfunction();
    ctx.call("cuModuleGetFunction", () -> cuModuleGetFunction(function, module, name));
    int[] most = new int[1];
    ctx.call(
        "cuFuncGetAttribute",
        () -> cuFuncGetAttribute(most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    return new CuFunction(function, most[0]);
  }

  void close() {
    ctx.call("cuModuleUnload", () -> cuModuleUnload(module));
  }
}
