package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.DeviceMode;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.mpi.Mpi;
import gcl.stencil.random.DeviceTrials;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random bodies give the bits of the host's plain loop on each device, transport and mode. */
@Tag("long")
class DeviceStencilPropertyTest {
  private static final long FIRST_SEED = Long.getLong("tests.seed", 0);

  @TempDir Path classes;

  /** Each has scenarios of its own. Without the full suite, each device meets MPI in one mode. */
  static Stream<Arguments> combinations() {
    List<Arguments> chosen = new ArrayList<>();
    for (Backend backend : Backend.values()) {
      for (DeviceMode mode : DeviceMode.values()) {
        // Only two threads of one device can wait for each other in kernels.
        chosen.add(
            Arguments.of(
                backend,
                mode,
                "threads",
                mode == DeviceMode.GPU ? 2 : 3 + chosen.size() % 3,
                FIRST_SEED + 1000L * chosen.size()));
        if (Backend.FULL
            || mode == (backend == Backend.OPENCL ? DeviceMode.GPU : DeviceMode.ASYNC)) {
          chosen.add(Arguments.of(backend, mode, "mpi", 2, FIRST_SEED + 1000L * chosen.size()));
        }
      }
      chosen.add(
          Arguments.of(
              backend, DeviceMode.ASYNC, "threads", 1, FIRST_SEED + 1000L * chosen.size()));
    }
    return chosen.stream();
  }

  @ParameterizedTest
  @MethodSource("combinations")
  void randomBodiesGiveTheHostsBits(
      Backend backend, DeviceMode mode, String transport, int ranks, long seed) throws IOException {
    int count = Integer.getInteger("tests.scenarios", Backend.FULL ? 12 : 1);
    if (transport.equals("threads")) {
      backend.require();
      try (var trials = new DeviceTrials(ranks, seed, count, classes)) {
        Backend.runUnder(
            ranks, Map.of("device", backend.api, "mode", mode.toString()), trials::run);
      }
    } else {

      Outcome outcome = backend.offerTo(trials(ranks, seed, count, classes, transport, mode)).run();
      assertThat(outcome.status()).as(outcome.err()).isZero();
      assertThat(outcome.out()).contains(count + " scenarios passed on mpi");
    }
  }

  /** Prepares plain JVMs that run some scenarios, since those reach into the library's modules. */
  static Gcl trials(
      int ranks, long seed, int count, Path folder, String transport, DeviceMode mode) {
    String[] args = {ranks + "", seed + "", count + "", folder + ""};
    String main = DeviceTrials.class.getName();
    Gcl job =
        transport.equals("mpi")
            ? Mpi.OPEN_MPI.launch(ranks, main, args)
            : Gcl.process(Mpi.OPEN_MPI.java(main, args).toArray(String[]::new));
    return job.env("GCL_MODE", mode.toString()).env("GCL_RANKS", ranks + "");
  }
}
