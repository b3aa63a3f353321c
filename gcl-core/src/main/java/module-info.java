import org.jspecify.annotations.NullMarked;

/** Halo exchange and domain decomposition. A solver starts at {@code gcl.World}. */
@NullMarked
@SuppressWarnings("module") // our other modules are compiled after this one
module gcl.core {
  requires static jdk.jfr;
  requires static org.jspecify;

  exports gcl;
  exports gcl.comm;
  exports gcl.error;
  exports gcl.geometry;
  exports gcl.global;
  exports gcl.grid;
  exports gcl.halo;
  exports gcl.io;
  exports gcl.memory;
  exports gcl.particle;
  exports gcl.window;
  exports gcl.internal.device to
      gcl.gpu,
      gcl.launch,
      gcl.programs;
  exports gcl.internal.plan to
      gcl.gpu,
      gcl.programs;
  exports gcl.internal.trace to
      gcl.gpu;
  exports gcl.internal.topology to
      gcl.gpu,
      gcl.programs;
  exports gcl.internal.os to
      gcl.gpu,
      gcl.launch,
      gcl.programs;
  exports gcl.internal.settings to
      gcl.gpu,
      gcl.launch,
      gcl.ompi,
      gcl.programs;
  exports gcl.internal.runtime to
      gcl.gpu,
      gcl.ompi,
      gcl.programs;
  exports gcl.internal.transport to
      gcl.gpu,
      gcl.ompi,
      gcl.programs;
  exports gcl.internal.transport.mpi to
      gcl.ompi;
  exports gcl.internal.transport.mpi.binding to
      gcl.ompi;
  exports gcl.internal.transport.mpi.foreign to
      gcl.launch;

  uses gcl.internal.device.DeviceProvider;
  uses gcl.internal.transport.mpi.binding.MpiBinding;
}
