package gcl.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static jcuda.driver.CUresult.CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
import static jcuda.driver.CUresult.CUDA_SUCCESS;
import static jcuda.driver.JCudaDriver.cuCtxEnablePeerAccess;
import static jcuda.driver.JCudaDriver.cuDeviceCanAccessPeer;
import static jcuda.driver.JCudaDriver.cuIpcCloseMemHandle;
import static jcuda.driver.JCudaDriver.cuIpcGetMemHandle;
import static jcuda.driver.JCudaDriver.cuIpcOpenMemHandle;

import gcl.gpu.driver.Buffer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUipcMemHandle;
import jcuda.driver.CUipcMem_flags;

/** Reaches other ranks' device memory: by peer access within a process, and by IPC between two. */
final class PeerAccess {
  /** What {@code Driver.context()} returns. */
  record Place(CUcontext context, CUdevice device) {}

  private PeerAccess() {}

  /** Peer access is left on, since the process's other exchanges, and the user, may rely on it. */
  static Optional<Buffer> reach(CuContext home, Buffer theirs, Place place) {
    if (!place.context.equals(home.context)) {
      int[] can = new int[1];
      int asked = home.result(() -> cuDeviceCanAccessPeer(can, home.device, place.device));
      if (asked != CUDA_SUCCESS || can[0] == 0) {
        return Optional.empty();
      }
      int enabled = home.result(() -> cuCtxEnablePeerAccess(place.context, 0));
      if (enabled != CUDA_SUCCESS && enabled != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) {
        return Optional.empty();
      }
    }
    return Optional.of(new CuBuffer(CuBuffer.at(theirs, 0), () -> {}));
  }

  static Optional<long[]> ticket(CuContext home, Buffer own) {
    var handle = new CUipcMemHandle();
    return home.result(() -> cuIpcGetMemHandle(handle, CuBuffer.at(own, 0))) == CUDA_SUCCESS
        ? Optional.of(bytesOf(handle).toArray(JAVA_LONG_UNALIGNED))
        : Optional.empty();
  }

  static Optional<Buffer> redeem(CuContext home, long[] ticket) {
    var handle = new CUipcMemHandle();
    bytesOf(handle).copyFrom(MemorySegment.ofArray(ticket));
    var pointer = new CUdeviceptr();
    int flags = CUipcMem_flags.CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS;
    if (home.result(() -> cuIpcOpenMemHandle(pointer, handle, flags)) != CUDA_SUCCESS) {
      return Optional.empty();
    }
    return Optional.of(
        new CuBuffer(
            pointer, () -> home.call("cuIpcCloseMemHandle", () -> cuIpcCloseMemHandle(pointer))));
  }

  /** A handle is of use only in another process, yet JCuda keeps its bytes private. */
  private static MemorySegment bytesOf(CUipcMemHandle handle) {
    try {
      return MemorySegment.ofArray(
          (byte[])
              MethodHandles.privateLookupIn(CUipcMemHandle.class, MethodHandles.lookup())
                  .findVarHandle(CUipcMemHandle.class, "reserved", byte[].class)
                  .get(handle));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this JCuda is not 12.6.0", e);
    }
  }
}
