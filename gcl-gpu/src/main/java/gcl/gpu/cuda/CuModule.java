package gcl.gpu.cuda;

import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_IMAGE;
import static jcuda.driver.CUresult.CUDA_ERROR_INVALID_PTX;
import static jcuda.driver.CUresult.CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
import static jcuda.driver.JCudaDriver.cuFuncGetAttribute;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;

import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;

/** PTX that the driver has compiled for a context. */
final class CuModule {
  /** A kernel, and the most lanes that one of its groups can have. */
  record Function(CUfunction handle, int mostLanes) {}

  private final CuContext ctx;
  private final CUmodule module = new CUmodule();

  CuModule(CuContext ctx, String ptx) {
    this.ctx = ctx;
    int result = ctx.result(() -> cuModuleLoadData(module, ptx));
    switch (result) {
      case CUDA_ERROR_INVALID_PTX, CUDA_ERROR_INVALID_IMAGE ->
          throw new IllegalArgumentException(
              "the CUDA driver cannot compile a kernel; give it PTX for this device, and run ptxas on that to find the line");
      case CUDA_ERROR_UNSUPPORTED_PTX_VERSION ->
          throw new IllegalArgumentException(
              "a kernel's PTX is newer than the CUDA driver; make it with an older compiler, or update the driver");
      default -> CuCalls.check("cuModuleLoadData", result);
    }
  }

  /**
   * This also loads the function, which would otherwise wait for the device at its first launch.
   */
  Function function(String name) {
    var function = new CUfunction();
    ctx.call("cuModuleGetFunction", () -> cuModuleGetFunction(function, module, name));
    int[] most = new int[1];
    ctx.call(
        "cuFuncGetAttribute",
        () -> cuFuncGetAttribute(most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    return new Function(function, most[0]);
  }

  void close() {
    ctx.call("cuModuleUnload", () -> cuModuleUnload(module));
  }
}
