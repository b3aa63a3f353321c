package gcl.internal.runtime;

import gcl.comm.Communicator;
import gcl.comm.RankProgram;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.transport.Transport;
import gcl.internal.transport.threads.ThreadJob;
import java.util.List;
import java.util.stream.IntStream;

/** Puts the world's communicator on a transport. */
public final class Jobs {
  // No fresh id is below 1.
  private static final long WORLD_ID = 0;
  private static final long CALL_CHECKS_ID = -1;

  private Jobs() {}

  /** Runs {@code program} on {@code ranks} new threads, and waits for them. */
  public static void onThreads(int ranks, Settings settings, RankProgram program) {
    ThreadJob.run(ranks, settings, transport -> run(transport, settings, program));
  }

  /** Runs one rank's part of {@code program} on the calling thread. Collective. */
  public static void run(Transport transport, Settings settings, RankProgram program) {
    GroupCommunicator world = join(transport, settings);
    try {
      Runnable report = Profiling.start(world, settings);
      Jobs.<RuntimeException>runUnchecked(program, world);
      finish(world, report);
      world.context().leakTracker().requireAllClosed();
    } finally {
      world.context().leave();
    }
  }

  /** Does what is due when a rank's program has returned. Collective. */
  public static void finish(GroupCommunicator world, Runnable report) {
    world.context().flushDeferredWrites();
    report.run();
    warnOfUnusedDevice(world, world.context().settings());
  }

  /** Lets a checked exception pass as it is, since both transports catch and report them all. */
  @SuppressWarnings("unchecked")
  private static <E extends Exception> void runUnchecked(RankProgram program, Communicator world)
      throws E {
    try {
      program.run(world);
    } catch (Exception e) {
      throw (E) e;
    }
  }

  /** A profile's device is for the programs that can use one, but a flag is for this program. */
  private static void warnOfUnusedDevice(GroupCommunicator world, Settings settings) {
    if (world.rank() == 0
        && SharedDevice.isRequested(world)
        && settings.origin(Setting.DEVICE).startsWith("--")
        && !world.context().hasOpenedDevice) {
      System.err.printf(
          "gcl: --device is %s, but rank 0 has run on the CPU alone; open the program's grids with accelerated()%n",
          settings.get(Setting.DEVICE));
    }
  }

  /** Returns this rank's communicator over all ranks. Collective, and once for each transport. */
  public static GroupCommunicator join(Transport transport, Settings settings) {
    var context = new RankContext(transport, settings);
    int[] everyone = IntStream.range(0, transport.wire().size()).toArray();
    var group = new Group(context, everyone, _ -> Tags.WORLD, transport.wire().rank(), 0);
    GroupCommunicator world = GroupCommunicator.lasting(group, WORLD_ID);
    if (transport.sharedHeap().isEmpty()) { // a launcher may not carry a variable to all hosts
      Agreement.require(
          world,
          List.of(
              "CHECKING " + onOrOff(settings.get(Setting.CHECKING)),
              "SUMMARY " + onOrOff(settings.get(Setting.SUMMARY)),
              "TRACE " + onOrOff(settings.get(Setting.TRACE).isPresent())));
    }
    if (settings.get(Setting.CHECKING)) {
      context.checkEndpoint = transport.open(everyone, CALL_CHECKS_ID);
    }
    return world;
  }

  private static String onOrOff(boolean on) {
    return on ? "on" : "off";
  }
}
