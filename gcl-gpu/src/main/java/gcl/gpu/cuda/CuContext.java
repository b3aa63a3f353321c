package gcl.gpu.cuda;

import static gcl.gpu.cuda.Binding.cuCtxGetDevice;
import static gcl.gpu.cuda.Binding.cuCtxSetCurrent;
import static gcl.gpu.cuda.Binding.cuDeviceGetAttribute;
import static gcl.gpu.cuda.Binding.cuDeviceGetName;
import static gcl.gpu.cuda.Binding.cuDeviceGetPCIBusId;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUresult.CUDA_SUCCESS;

import gcl.error.CommunicationException;
import gcl.gpu.driver.KernelFiles;
import gcl.gpu.driver.Traits;
import java.lang.foreign.MemorySegment;
import java.util.function.IntSupplier;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;

/** A context, its device, and the kernel loaded into it. */
final class CuContext {
  private static final int OLDEST_ARCHITECTURE = 6;
  private static final int LONGEST_NAME = 256;

  /** An attribute that JCuda has no name for. */
  private static final int MPS_ENABLED = 133;

  /** The context that the library has last made current on a thread. */
  private static final ThreadLocal<CuContext> entered = new ThreadLocal<>();

  final CUcontext context;
  final CUdevice device = new CUdevice();
  final CuModule.CuFunction exchange;
  final Traits traits;
  final boolean flushesRemoteWrites;

  private final CuModule module;
  private final IntSupplier enter;
  private boolean trusted;

  CuContext(CUcontext context) {
    this.context = context;
    enter = () -> cuCtxSetCurrent(context);
    call("cuCtxGetDevice", () -> cuCtxGetDevice(device));
    String name = nameOf(device);
    if (attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) < OLDEST_ARCHITECTURE) {
      throw new IllegalArgumentException(
          name + " is older than compute capability 6.0; use OpenCL on it");
    }
    String[] bus = new String[1];
    call("cuDeviceGetPCIBusId", () -> cuDeviceGetPCIBusId(bus, LONGEST_NAME, device));
    int units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    boolean blocking = !System.getenv().getOrDefault("CUDA_LAUNCH_BLOCKING", "").matches("0*");
    traits =
        new Traits(
            "cuda",
            name,
            Cuda.indexOf(device),
            bus[0],
            units,
            false,
            true,
            true,
            has(CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED),
            blocking,
            has(CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS),
            !has(MPS_ENABLED));
    flushesRemoteWrites = has(CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES);
    module =
        new CuModule(
            this,
            KernelFiles.ptx("exchange"),
            cause ->
                new CommunicationException(
                    "CUDA: the library's PTX does not load on %s, as %s".formatted(name, cause)));
    exchange = module.function("exchange");
  }

  static String nameOf(CUdevice device) {
    byte[] name = new byte[LONGEST_NAME];
    CuCalls.call("cuDeviceGetName", () -> cuDeviceGetName(name, name.length, device));
    return MemorySegment.ofArray(name).getString(0);
  }

  /** Makes a call with this context current, which it stays: any thread may be the caller. */
  int result(IntSupplier call) {
    enter();
    return CuCalls.result(call);
  }

  @SuppressWarnings("ReferenceEquality") // each device has its own
  void enter() {
    if (!trusted || entered.get() != this) {
      CuCalls.call("cuCtxSetCurrent", enter);
      entered.set(this);
    }
  }

  /**
   * Says whether this thread calls only the library from now on, so that a context stays current.
   * The driver's idea of a thread is not a virtual thread's, which is therefore never trusted.
   */
  void trustCurrent(boolean trust) {
    trusted = false;
    if (trust) {
      enter();
      trusted = !Thread.currentThread().isVirtual();
    }
  }

  /** Like {@link #result}, but throws unless the call succeeds. */
  void call(String name, IntSupplier call) {
    CuCalls.check(name, result(call));
  }

  void close() {
    module.close();
  }

  /** A driver that is older than an attribute refuses to be asked. */
  private boolean has(int attribute) {
    int[] value = new int[1];
    return result(() -> cuDeviceGetAttribute(value, attribute, device)) == CUDA_SUCCESS
        && value[0] != 0;
  }

  private int attribute(int which) {
    int[] value = new int[1];
    call("cuDeviceGetAttribute", () -> cuDeviceGetAttribute(value, which, device));
    return value[0];
  }
}
