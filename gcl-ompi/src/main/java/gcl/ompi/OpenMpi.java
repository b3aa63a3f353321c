package gcl.ompi;

import gcl.World;
import gcl.comm.Communicator;
import gcl.internal.runtime.Membership;
import gcl.internal.settings.Settings;
import gcl.internal.transport.mpi.MpiRuntime;
import gcl.internal.transport.mpi.MpiTransport;
import gcl.ompi.binding.JavaBinding;
import mpi.Comm;

/** Starts a job inside a program that uses Open MPI's Java bindings. */
public final class OpenMpi {
  private record Guest(Membership membership) implements World {
    @Override
    public Communicator communicator() {
      return membership.world();
    }

    @Override
    public void close() {
      membership.leave();
    }
  }

  private OpenMpi() {}

  /**
   * Makes a job of the members of {@code comm}, as {@link World#attach} does. Collective over
   * those. Close the result before {@code MPI.Finalize}.
   *
   * @throws IllegalStateException if MPI is not running, or this thread may not call it
   */
  public static World attach(Comm comm) {
    Settings settings = Settings.load();
    var binding = new JavaBinding();
    MpiRuntime.requireUsable(binding);
    MpiTransport transport = MpiRuntime.attach(binding, binding.wrap(comm), settings);
    return new Guest(new Membership(transport, settings, transport::leave));
  }
}
