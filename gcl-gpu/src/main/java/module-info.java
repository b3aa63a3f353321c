import org.jspecify.annotations.NullMarked;

/** Fields on OpenCL and CUDA devices. A solver reaches it through {@code gcl.grid.Device}. */
@NullMarked
// JOCL and JCuda have no module descriptors, and the programs are compiled after this module.
@SuppressWarnings({"requires-automatic", "module"})
module gcl.gpu {
  requires gcl.core;
  requires java.logging; // for JOCL and JCuda, which cannot say so
  requires jcuda;
  requires jocl;
  requires static org.jspecify;

  exports gcl.gpu.trial to
      gcl.programs;

  provides gcl.internal.spi.DeviceProvider with
      gcl.gpu.GpuProvider;
}
