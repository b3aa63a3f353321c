import org.jspecify.annotations.NullMarked;

/** The {@code gcl} command: from a command line to a running job. */
@NullMarked
@SuppressWarnings("module") // gcl.programs is compiled after this one
module gcl.launch {
  requires transitive gcl.core;
  requires com.google.gson;
  requires gcl.stencil;
  requires java.compiler;
  requires java.management;
  requires org.apache.commons.cli;
  requires static org.jspecify;

  // Records that a Codec sends to other ranks, or keeps in the cache of sources.
  opens gcl.launch.doctor to
      gcl.core;
  opens gcl.launch.run to
      gcl.core;

  exports gcl.launch to
      gcl.programs;
  exports gcl.launch.command to
      gcl.programs;
  exports gcl.launch.flags to
      gcl.programs;
  exports gcl.launch.output to
      gcl.programs;
  exports gcl.launch.run to
      gcl.programs;
  exports gcl.launch.start to
      gcl.programs;

  // For the stencil of Training.
  opens gcl.launch to
      gcl.stencil;

  uses gcl.launch.command.Command;

  provides gcl.launch.command.Command with
      gcl.launch.bundle.BundleCommand,
      gcl.launch.doctor.DoctorCommand,
      gcl.launch.job.JobCommand,
      gcl.launch.run.RunCommand;
}
