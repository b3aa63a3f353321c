import org.jspecify.annotations.NullMarked;

/** The commands of {@code gcl} that check and time the library. */
@NullMarked
module gcl.programs {
  requires gcl.launch;
  requires java.management;
  requires static org.jspecify;

  opens gcl.programs.check to
      gcl.core;

  provides gcl.launch.command.Command with
      gcl.programs.bench.collectives.CollectivesCommand,
      gcl.programs.bench.halo.HaloCommand,
      gcl.programs.bench.halo.ModelCommand,
      gcl.programs.bench.window.OverlapCommand,
      gcl.programs.bench.window.ShiftCommand,
      gcl.programs.check.CheckCommand,
      gcl.programs.commtest.CommTest;
}
