package gcl.ompi;

import gcl.World;
import gcl.internal.job.Start;
import gcl.ompi.binding.JavaBinding;
import mpi.Comm;

/** Starts a job inside a program that uses Open MPI's Java bindings. */
public final class OpenMpi {

  private OpenMpi() {}

  /**
   * Makes a job of the members of {@code comm}, as {@link World#attach} does. Collective over
   * those. Close the result before {@code MPI.Finalize}.
   *
   * @throws IllegalStateException if MPI is not running, or this thread may not call it
   */
  public static World attach(Comm comm) {
    var binding = new JavaBinding();
    return Start.attach(binding, () -> binding.wrap(comm));
  }
}
