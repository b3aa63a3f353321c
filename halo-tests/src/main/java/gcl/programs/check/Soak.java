package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.error.CommunicationException;
import gcl.error.RankFailedException;
import gcl.grid.Device;
import gcl.grid.DeviceMode;
import gcl.launch.command.ExitStatus;
import gcl.launch.output.JsonFile;
import gcl.programs.DeviceChoice;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * {@code gcl check --soak}: one {@link SoakRound} after another until the time is up or a cell is
 * wrong. Each round has the seed after the last one's, so a run from that seed starts with it.
 *
 * @param seconds at 0, one round runs
 */
record Soak(
    int seconds,
    int mostSteps,
    OptionalInt firstSeed,
    DeviceChoice choice,
    Consumer<HaloFixture> beforeEnd,
    Optional<JsonFile> json) {

  /** The fewest that can be laid out in two dimensions. */
  static final int FEWEST_RANKS = 4;

  /** Returns more ranks than there are cores, so that ranks lose their core at any moment. */
  static int oversubscribed() {
    return (Runtime.getRuntime().availableProcessors() / FEWEST_RANKS + 1) * FEWEST_RANKS;
  }

  ExitStatus run(Communicator world) {
    int any = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
    int first = world.broadcast(0, firstSeed.orElse(any));
    try (Device device = choice.open(world)) {
      var report = new SoakReport(world, seconds, first);
      String failure = "";
      double elapsed = 0;
      double start = world.time();
      for (int seed = first; failure.isEmpty() && (seed == first || elapsed < seconds); ) {
        failure = round(world, seed, device, report);
        elapsed = world.allReduce(world.time() - start, Reduction.MAX);
        report.after(elapsed, !failure.isEmpty());
        seed = (seed + 1) & Integer.MAX_VALUE;
      }
      report.end(failure, json);
      return failure.isEmpty() ? ExitStatus.SUCCESS : ExitStatus.WRONG_RESULT;
    }
  }

  /** Returns what the lowest rank that found a fault says, or nothing if none did. */
  private String round(Communicator world, int seed, @Nullable Device device, SoakReport report) {
    var round = new SoakRound(world, seed, mostSteps, beforeEnd);
    if (device != null) {
      List<DeviceMode> modes = choice.modesOn(device);
      device.use(modes.get(seed % modes.size()));
      round.run().runOn(device);
    }
    try {
      round.run(report::count);
      String first = round.run().firstFailure(world);
      return first.isEmpty() ? "" : first + "; " + replay(world, seed);
    } catch (RankFailedException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new CommunicationException(
          "the soak broke off: %s; %s".formatted(e, replay(world, seed)), e);
    }
  }

  private static String replay(Communicator world, int seed) {
    return "to replay the round, run the same command with --soak=0 --seed=%d -n %d"
        .formatted(seed, world.size());
  }
}
