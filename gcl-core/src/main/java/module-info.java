import org.jspecify.annotations.NullMarked;

/** Halo exchange and domain decomposition. A solver starts at {@code gcl.World}. */
@NullMarked
@SuppressWarnings("module") // our other modules are compiled after this one
module gcl.core {
  requires jdk.unsupported; // for signals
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
  exports gcl.sparse;
  exports gcl.window;

  // What a device module and an MPI binding implement, and what they need for that.
  exports gcl.internal.spi to
      gcl.gpu,
      gcl.stencil;
  exports gcl.internal.plan to
      gcl.gpu,
      gcl.programs,
      gcl.stencil;
  exports gcl.internal.topology to
      gcl.programs;
  exports gcl.internal.reduction to
      gcl.gpu,
      gcl.stencil;
  exports gcl.internal.transport.mpi.binding to
      gcl.ompi;
  exports gcl.internal.job to
      gcl.launch,
      gcl.ompi,
      gcl.programs;

  // The memory of fields and the context of a rank, for the loops that gcl.stencil generates.
  exports gcl.internal.field to
      gcl.stencil;
  exports gcl.internal.kernel to
      gcl.stencil;
  exports gcl.internal.runtime to
      gcl.stencil;

  // What the reader of NetCDF-4 implements.
  exports gcl.internal.netcdf to
      gcl.netcdf4;

  // Utilities that know nothing of ranks or grids.
  exports gcl.internal.os to
      gcl.gpu,
      gcl.launch,
      gcl.netcdf4,
      gcl.programs,
      gcl.stencil;
  exports gcl.internal.settings to
      gcl.gpu,
      gcl.launch,
      gcl.programs;

  uses gcl.internal.netcdf.Netcdf4Provider;
  uses gcl.internal.spi.DeviceProvider;
  uses gcl.internal.transport.mpi.binding.MpiBinding;
}
