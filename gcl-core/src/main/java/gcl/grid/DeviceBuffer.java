package gcl.grid;

/** Memory on a device, which a {@link DeviceKernel} takes as a pointer. */
public interface DeviceBuffer {
  /** Returns the device that it lies on. */
  Device device();

  /** Returns JOCL's {@code cl_mem} or JCuda's {@code CUdeviceptr}. */
  <T> T handle(Class<T> type);
}
