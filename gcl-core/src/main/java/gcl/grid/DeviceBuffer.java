package gcl.grid;

import gcl.memory.ScalarType;

/** A field or a particle attribute on a device, which a {@link DeviceKernel} takes as a pointer. */
public interface DeviceBuffer {
  /** Returns the device that it lies on. */
  Device device();

  /** Returns the type of its values. */
  ScalarType type();

  /** Returns JOCL's {@code cl_mem} or JCuda's {@code CUdeviceptr}. */
  <T> T handle(Class<T> type);
}
