package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.error.CommunicationException;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.transport.Transport;
import gcl.internal.transport.mpi.MpiRuntime;
import gcl.internal.transport.mpi.MpiTransport;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;

/**
 * The ranks' side of {@link InterruptionsTest}. One rank's call is cut short at a random point. All
 * ranks catch whatever is thrown and go on, and every call that returns must be right.
 */
final class Interruptions {
  static final String CUT_SHORT = "cut short: ";

  private static final int STEPS = 6;
  private static final int MOST_TRIES = 50;

  private final FaultyTransport faulty = new FaultyTransport();
  private final CollectiveCall kind;
  private final long seed;
  private final Path folder;
  private boolean struck;

  private Interruptions(CollectiveCall kind, long seed, Path folder) {
    this.folder = folder;
    this.kind = kind;
    this.seed = seed;
  }

  /**
   * Cuts so many jobs of each kind short on MPI. That takes seconds to see a deadlock, so the
   * time-out is short. If it comes before the fault, the job does not count.
   */
  public static void main(String[] args) {
    Settings settings = Settings.load().with(Setting.TIMEOUT, "0.4", "the test");
    for (CollectiveCall kind : CollectiveCall.values()) {
      int missing = Integer.parseInt(args[0]);
      for (long seed = 0; missing > 0; seed++) {
        assertThat(seed).as("tries of %s", kind).isLessThan(MOST_TRIES);
        missing -= strikesOnMpi(settings, kind, seed, Path.of(args[1])) ? 1 : 0;
      }
      System.out.println(CUT_SHORT + kind);
    }
  }

  private static boolean strikesOnMpi(
      Settings settings, CollectiveCall kind, long seed, Path folder) {
    var struck = new AtomicBoolean();
    MpiTransport transport = MpiRuntime.joinWorld(settings);
    transport.runAndLeave(() -> struck.set(run(transport, settings, kind, seed, folder)));
    World.run(comm -> struck.set(comm.allReduce(struck.get() ? 1 : 0, Reduction.SUM) > 0));
    return struck.get();
  }

  /** Runs one rank's part of a job, and returns whether the fault has struck this rank. */
  static boolean run(
      Transport transport, Settings settings, CollectiveCall kind, long seed, Path folder) {
    var job = new Interruptions(kind, seed, folder);
    try {
      Jobs.run(job.faulty.wrap(transport), settings, job::program);
    } catch (RuntimeException e) {
      // On MPI a slow start may time out, before any fault.
      if (!e.toString().contains("raise GCL_TIMEOUT")) {
        throw e;
      }
    }
    return job.struck;
  }

  private void program(Communicator world) {
    var random = new Random(1000 * seed + kind.name().hashCode());
    Communicator comm = world.duplicate();
    IntConsumer call = kind.prepare(comm, random, folder.resolve(kind + "-" + seed + ".nc"));
    call.accept(1);
    long before = faulty.points();
    faulty.beginCall();
    call.accept(2);
    long points = Math.max(1, faulty.points() - before);
    world.barrier(); // so that the fault disturbs no rank that is still counting

    boolean victim = comm.rank() == random.nextInt(comm.size());
    boolean triesAgain = random.nextBoolean();
    Throwable fault =
        List.of(
                new CommunicationException("a time-out"),
                new IllegalArgumentException("a refusal"),
                new OutOfMemoryError("a full heap"))
            .get(random.nextInt(3));
    if (victim) {
      faulty.failAfter(random.nextLong(points), fault);
    }
    for (int step = 3, tries = 0; tries < STEPS; tries++) {
      faulty.beginCall();
      int number = step;
      boolean returned = attempt(() -> call.accept(number), fault);

      assertThat(returned && struck && !kind.startsAnew())
          .as("a call returns after %s", fault)
          .isFalse();
      step += returned || !triesAgain ? 1 : 0;
    }
    // Another communicator shares the rank's buffers, but none of the failed call's messages.
    attempt(() -> assertThat(world.allReduce(7, Reduction.SUM)).isEqualTo(7 * world.size()), fault);
  }

  private boolean attempt(Runnable call, Throwable fault) {
    try {
      call.run();
      return true;
    } catch (RuntimeException | OutOfMemoryError e) {
      struck |= e.equals(fault);
      return false;
    }
  }
}
