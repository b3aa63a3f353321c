package gcl.gpu.cuda;

import static jcuda.driver.JCudaDriver.CU_MEMHOSTREGISTER_DEVICEMAP;
import static jcuda.driver.JCudaDriver.CU_MEMHOSTREGISTER_PORTABLE;
import static jcuda.driver.JCudaDriver.cuMemHostGetDevicePointer;
import static jcuda.driver.JCudaDriver.cuMemHostRegister;
import static jcuda.driver.JCudaDriver.cuMemHostUnregister;

import gcl.gpu.driver.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import jcuda.driver.CUdeviceptr;

/** The host pages that are pinned. A process pins each once, though two of its ranks map it. */
final class Registrations {
  private static final Map<Long, Integer> users = new HashMap<>();

  /** Keeps pinned pages mapped, lest the collector free their addresses for use by others. */
  private static final Map<Long, MemorySegment> pinned = new HashMap<>();

  private Registrations() {}

  static synchronized Buffer map(CuContext home, MemorySegment pages) {
    var host = new Address(pages.address());
    if (!users.containsKey(pages.address())) {
      int flags = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP;
      home.call("cuMemHostRegister", () -> cuMemHostRegister(host, pages.byteSize(), flags));
    }
    pinned.putIfAbsent(pages.address(), pages);
    users.merge(pages.address(), 1, Integer::sum);
    var pointer = new CUdeviceptr();
    home.call("cuMemHostGetDevicePointer", () -> cuMemHostGetDevicePointer(pointer, host, 0));
    return new CuBuffer(pointer, () -> unmap(home, pages));
  }

  private static synchronized void unmap(CuContext home, MemorySegment pages) {
    if (users.merge(pages.address(), -1, Integer::sum) == 0) {
      users.remove(pages.address());
      home.call("cuMemHostUnregister", () -> cuMemHostUnregister(new Address(pages.address())));
      pinned.remove(pages.address());
    }
  }
}
