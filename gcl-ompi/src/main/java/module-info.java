import org.jspecify.annotations.NullMarked;

/** The transport {@code ompi-java}, and the way in for programs that use Open MPI's bindings. */
@NullMarked
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // mpi.jar is no module
module gcl.ompi {
  requires transitive gcl.core;
  requires transitive mpi;
  requires static org.jspecify;

  exports gcl.ompi;

  provides gcl.internal.transport.mpi.binding.MpiBinding with
      gcl.ompi.binding.JavaBinding;
}
