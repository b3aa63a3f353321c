package gcl.internal.runtime;

import gcl.comm.Communicator;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.transport.Transport;
import gcl.internal.transport.threads.ThreadJob;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Puts the world's communicator on a transport. */
public final class Jobs {
  // No fresh id is below 1.
  private static final long WORLD_ID = 0;
  private static final long NOTES_ID = -1;

  private Jobs() {}

  /** Runs {@code program} on {@code ranks} new threads, and waits for them. */
  public static void onThreads(int ranks, Settings settings, Consumer<Communicator> program) {
    ThreadJob.run(ranks, settings, transport -> run(transport, settings, program));
  }

  /** Runs one rank's part of {@code program} on the calling thread. Collective. */
  public static void run(Transport transport, Settings settings, Consumer<Communicator> program) {
    Communicator world = join(transport, settings);
    try {
      Runnable report = Profiling.start(world, settings);
      program.accept(world);
      report.run();
      requireAllClosed(world);
    } finally {
      leave(world);
    }
  }

  /** Returns this rank's communicator over all ranks. Collective, and once for each transport. */
  public static Communicator join(Transport transport, Settings settings) {
    var local = new Local(RankContext.of(transport, settings));
    int[] everyone = IntStream.range(0, transport.wire().size()).toArray();
    var group = new Group(local, everyone, _ -> Tags.WORLD, transport.wire().rank(), 0);
    Communicator world = GroupCommunicator.lasting(group, WORLD_ID);
    if (transport.sharedHeap().isEmpty()) { // a launcher may not carry a variable to all hosts
      Agreement.require(
          world,
          List.of(
              "CHECKING " + onOrOff(settings.get(Setting.CHECKING)),
              "SUMMARY " + onOrOff(settings.get(Setting.SUMMARY)),
              "TRACE " + onOrOff(settings.get(Setting.TRACE).isPresent())));
    }
    if (settings.get(Setting.CHECKING)) {
      local.noteEndpoint = transport.open(everyone, NOTES_ID);
    }
    return world;
  }

  /** Throws, in the checking mode, if the program has left anything open. */
  static void requireAllClosed(Communicator world) {
    Group.selfOf(world).leakTracker().requireAllClosed();
  }

  /**
   * Makes every later call on this rank's communicators throw. It does not touch the transport,
   * whose owner frees the endpoints that are still open.
   */
  static void leave(Communicator world) {
    ((GroupCommunicator) world).local().leave();
  }

  private static String onOrOff(boolean on) {
    return on ? "on" : "off";
  }
}
