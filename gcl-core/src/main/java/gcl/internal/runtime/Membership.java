package gcl.internal.runtime;

import gcl.comm.Communicator;
import gcl.internal.settings.Settings;
import gcl.internal.transport.Transport;

/** One rank's part in a job that the program itself joins and leaves. */
public final class Membership {
  private final Communicator world;
  private final Runnable report;
  private final Runnable disconnect;

  /**
   * Joins the job. Collective.
   *
   * @param disconnect ends the transport, with all other ranks
   */
  public Membership(Transport transport, Settings settings, Runnable disconnect) {
    this.disconnect = disconnect;
    try {
      world = Jobs.join(transport, settings);
      report = Profiling.start(world, settings);
    } catch (IllegalArgumentException e) { // which all ranks throw alike
      disconnect.run();
      throw e;
    }
  }

  /** Returns the communicator over all ranks. */
  public Communicator world() {
    return world;
  }

  /** Reports what the settings ask for, and leaves. Collective. */
  public void leave() {
    try {
      report.run();
    } finally {
      Jobs.leave(world);
      disconnect.run();
    }
    Jobs.requireAllClosed(world);
  }
}
