package gcl.programs.md;

import static jcuda.driver.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuFuncGetAttribute;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;

import gcl.error.CommunicationException;
import gcl.grid.Device;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;

/** Loads the kernels from the PTX that ships, and puts them in the device's stream. */
final class CudaKernels implements DeviceKernels {
  private final CUstream stream;
  private final CUmodule module = new CUmodule();
  private final Map<MdKernel, CUfunction> functions = new EnumMap<>(MdKernel.class);
  private int lanes = LANES;
  private int blocks;
  private Pointer arguments = new Pointer();

  CudaKernels(Device device) {
    stream = device.handle(CUstream.class);
    check("cuCtxSetCurrent", cuCtxSetCurrent(device.handle(CUcontext.class)));
    check("cuModuleLoadData", cuModuleLoadData(module, DeviceKernels.text("md.ptx")));
    for (MdKernel kernel : MdKernel.values()) {
      var function = new CUfunction();
      // This also loads the function, which would otherwise wait for the device at its first
      // launch.
      check("cuModuleGetFunction", cuModuleGetFunction(function, module, kernel.entry()));
      int[] most = new int[1];
      check(
          "cuFuncGetAttribute",
          cuFuncGetAttribute(most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
      lanes = Math.min(lanes, most[0]);
      functions.put(kernel, function);
    }
  }

  @Override
  public void bind(int atoms, List<KernelArgument> buffers) {
    blocks = Math.ceilDiv(Math.max(atoms, 1), lanes);
    Stream<Pointer> addresses = buffers.stream().map(b -> Pointer.to(b.handle(CUdeviceptr.class)));
    Pointer count = Pointer.to(new long[] {atoms});
    arguments = Pointer.to(Stream.concat(Stream.of(count), addresses).toArray(Pointer[]::new));
  }

  @Override
  public void launch(MdKernel kernel) {
    check(
        "cuLaunchKernel",
        cuLaunchKernel(
            functions.get(kernel), blocks, 1, 1, lanes, 1, 1, 0, stream, arguments, null));
  }

  @Override
  public void close() {
    check("cuModuleUnload", cuModuleUnload(module));
  }

  private static void check(String call, int result) {
    if (result != CUresult.CUDA_SUCCESS) {
      throw new CommunicationException(
          "CUDA: %s failed with %s for md's kernels; try gcl check on this device"
              .formatted(call, CUresult.stringFor(result)));
    }
  }
}
