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
  /**
   * Holding the pages keeps them mapped. A device that is never closed leaves its own pinned, and
   * if the collector unmapped those, the driver would refuse the next pages at their addresses.
   */
  private record Pinned(MemorySegment pages, int users) {}

  private static final Map<Long, Pinned> pinned = new HashMap<>();

  private Registrations() {}

  static synchronized Buffer map(CuContext home, MemorySegment pages) {
    var host = new Address(pages.address());
    if (!pinned.containsKey(pages.address())) {
      int flags = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP;
      home.call("cuMemHostRegister", () -> cuMemHostRegister(host, pages.byteSize(), flags));
    }
    count(pages, 1);
    var pointer = new CUdeviceptr();
    home.call("cuMemHostGetDevicePointer", () -> cuMemHostGetDevicePointer(pointer, host, 0));
    return new CuBuffer(pointer, () -> unmap(home, pages));
  }

  private static synchronized void unmap(CuContext home, MemorySegment pages) {
    if (count(pages, -1) == 0) {
      home.call("cuMemHostUnregister", () -> cuMemHostUnregister(new Address(pages.address())));
      pinned.remove(pages.address());
    }
  }

  private static int count(MemorySegment pages, int change) {
    return pinned
        .merge(
            pages.address(),
            new Pinned(pages, change),
            (old, _) -> new Pinned(old.pages(), old.users() + change))
        .users();
  }
}
