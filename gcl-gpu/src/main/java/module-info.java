import org.jspecify.annotations.NullMarked;

/** Fields on OpenCL and CUDA devices. It exports nothing: see {@code gcl.grid.Device}. */
@NullMarked
@SuppressWarnings("requires-automatic") // JOCL and JCuda have no module descriptors
module gcl.gpu {
  requires gcl.core;
  requires java.logging; // for JOCL and JCuda, which cannot say so
  requires jcuda;
  requires jocl;
  requires static org.jspecify;

  provides gcl.internal.device.DeviceProvider with
      gcl.gpu.GpuProvider;
}
