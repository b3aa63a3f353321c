package gcl.group;

import gcl.comm.Communicator;
import gcl.settings.Settings;
import gcl.transport.Rank;
import gcl.transport.Tags;
import gcl.transport.Transport;
import gcl.transport.threads.ThreadJob;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Puts the world's communicator on a transport. */
public final class Jobs {
  private Jobs() {}

  /** Runs {@code program} on {@code ranks} new threads, and waits for them. */
  public static void onThreads(int ranks, Settings settings, Consumer<Communicator> program) {
    ThreadJob.run(ranks, transport -> run(transport, settings, program));
  }

  /** Runs one rank's part of {@code program} on the calling thread. Collective. */
  public static void run(Transport transport, Settings settings, Consumer<Communicator> program) {
    Communicator world = join(transport, settings);
    try {
      program.accept(world);
    } finally {
      leave(world);
    }
  }

  /** Returns this rank's communicator over all ranks. Collective, and once for each transport. */
  public static Communicator join(Transport transport, Settings settings) {
    var local = new Local(Rank.of(transport, settings));
    int[] everyone = IntStream.range(0, transport.wire().size()).toArray();
    var world = new Group(local, everyone, _ -> Tags.WORLD, transport.wire().rank());
    return GroupCommunicator.lasting(world, 0);
  }

  /**
   * Makes every later call on this rank's communicators throw. It does not touch the transport,
   * whose owner frees the endpoints that are still open.
   */
  public static void leave(Communicator world) {
    ((GroupCommunicator) world).leave();
  }
}
