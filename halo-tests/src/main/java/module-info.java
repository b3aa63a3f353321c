import org.jspecify.annotations.NullMarked;

/** The commands of {@code gcl} that check and time the library. */
@NullMarked
module gcl.programs {
  requires gcl.launch;
  requires gcl.stencil;
  requires java.management;
  requires static gcl.gpu;
  requires static org.jspecify;

  opens gcl.programs.bench.solver to
      gcl.stencil;
  opens gcl.programs.bench.stencil to
      gcl.stencil;
  opens gcl.programs.check to
      gcl.core,
      gcl.stencil;

  provides gcl.launch.command.Command with
      gcl.programs.bench.files.CheckpointCommand,
      gcl.programs.bench.files.OutputCommand,
      gcl.programs.bench.files.Netcdf4Command,
      gcl.programs.bench.collectives.CollectivesCommand,
      gcl.programs.bench.collectives.LatencyCommand,
      gcl.programs.bench.halo.HaloCommand,
      gcl.programs.bench.halo.ModelCommand,
      gcl.programs.bench.halo.SeamsCommand,
      gcl.programs.bench.scale.ScaleCommand,
      gcl.programs.bench.solver.BalanceCommand,
      gcl.programs.bench.solver.CoresCommand,
      gcl.programs.bench.solver.HeatCommand,
      gcl.programs.bench.solver.SparseCommand,
      gcl.programs.bench.solver.SumCommand,
      gcl.programs.bench.stencil.StencilCommand,
      gcl.programs.bench.stencil.TracersCommand,
      gcl.programs.bench.window.OverlapCommand,
      gcl.programs.bench.window.ShiftCommand,
      gcl.programs.check.CheckCommand,
      gcl.programs.commtest.CommTest,
      gcl.programs.gpucheck.CheckGpuCommand,
      gcl.programs.md.MdBenchmark,
      gcl.programs.md.MdCommand,
      gcl.programs.sweep.SweepCommand;
}
