package gcl.stencil.random;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.stencil.random.Scenario.Kind;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Runs random scenarios on the device that the settings name, against plain loops on the host. As a
 * program its arguments are those of the constructor.
 */
public final class DeviceTrials implements AutoCloseable {
  /** A device has no arrays of the user's, calls no Java, and has its own {@code exp}. */
  private static final Set<Feature> HOST_ONLY =
      Set.of(Feature.OWN_MEMORY, Feature.BOUNDARY_FUNCTIONS, Feature.INEXACT_CALLS);

  private static final List<Kind> KINDS =
      List.of(Kind.RUN, Kind.SEQUENCE, Kind.RUN, Kind.REDUCTION, Kind.RUN, Kind.BOX);

  private final List<Scenario> scenarios;
  private final Programs programs;

  /** Compiles so many scenarios for a number of ranks into a folder. */
  public DeviceTrials(int ranks, long firstSeed, int count, Path folder) throws IOException {
    scenarios =
        LongStream.iterate(firstSeed, seed -> seed + 1)
            .mapToObj(
                seed -> new Scenario(KINDS.get(Math.floorMod(seed, KINDS.size())), seed, HOST_ONLY))
            .filter(scenario -> scenario.ranks() == ranks)
            .limit(count)
            .toList();
    programs = new Programs(scenarios, folder);
  }

  public static void main(String[] args) throws IOException {
    Path folder = Files.createTempDirectory(Path.of(args[3]), "classes");
    try (var trials =
        new DeviceTrials(
            Integer.parseInt(args[0]),
            Long.parseLong(args[1]),
            Integer.parseInt(args[2]),
            folder)) {
      World.run(
          comm -> {
            trials.run(comm);
            IO.println(trials.scenarios.size() + " scenarios passed on " + comm.transport());
          });
    }
  }

  /** Runs them all. Collective. */
  public void run(Communicator comm) {
    for (Scenario scenario : scenarios) {
      try (Arena arena = Arena.ofShared();
          Grid onDevice = scenario.grid.spec().accelerated().open(comm);
          Grid onHost = scenario.grid.spec().open(comm)) {
        assertThat(onDevice.device()).isPresent();
        new Trial(scenario, programs, scenario.thresholds, onDevice, onHost, arena).check();
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(e.getMessage() + "\n" + scenario.thresholds + "\n" + scenario, e);
      }
    }
  }

  @Override
  public void close() throws IOException {
    programs.close();
  }
}
