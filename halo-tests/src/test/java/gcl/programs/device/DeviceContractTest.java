package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.DeviceMode;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.check.CheckCommand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code gcl check --device}, in every mode, on every device and transport, and by every way. */
@Tag("long")
class DeviceContractTest {
  private static final String CASES = "--cases=" + (Backend.FULL ? 25 : 8);

  /**
   * In the full suite all. Otherwise half, in which any two of the three choices still meet; of
   * those, one runs every check, and the others the random cases alone.
   */
  static Stream<Arguments> combinations() {
    List<DeviceMode> modes = Arrays.asList(DeviceMode.values());
    Collections.shuffle(modes, new Random(4));
    List<Arguments> chosen = new ArrayList<>();
    for (int n = 0; n < modes.size(); n++) {
      for (Backend backend : Backend.values()) {
        boolean pocl = backend == Backend.OPENCL;
        for (boolean mpi : List.of(false, true)) {
          if (Backend.FULL || mpi == (pocl == (n % 2 == 0))) {
            boolean all = Backend.FULL || (n == 0 && pocl);
            chosen.add(Arguments.of(backend, modes.get(n), mpi ? "mpi" : "threads", all));
          }
        }
      }
    }
    return chosen.stream();
  }

  @ParameterizedTest
  @MethodSource("combinations")
  void twoRanksOnOneDeviceKeepTheContract(
      Backend backend, DeviceMode mode, String transport, boolean all) {
    String only = "--only=device." + mode + (all ? "." : ".random");
    String[] flags = {"-n", "2", "--device-index=0", only, CASES};
    Outcome outcome = transport.equals("mpi") ? onMpi(backend, flags).run() : here(backend, flags);
    assertPassed(outcome, "on " + transport, all ? mode + ".ring" : "1 of 1");
  }

  @ParameterizedTest
  @EnumSource
  void fiveRanksOnOneDeviceRunAsyncButRefuseGpu(Backend backend) {
    String[] flags = {"-n", "5", "--device-index=0", CASES, "--only=device.async.random"};
    assertPassed(here(backend, flags), "device.async.random");
    flags[4] = "--mode=gpu";
    Outcome refused = here(backend, flags);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("5 ranks of one process share", "use the mode async");
  }

  @ParameterizedTest
  @CsvSource({"CUDA,sync,on", "CUDA,gpu,on", "CUDA,gpu,off", "OPENCL,async,off"})
  void peersAndForwardedMessagesCarryRandomCases(Backend backend, String mode, String shared) {
    String only = "--only=device." + mode + ".random";
    assertPassed(here(backend, "-n", "4", "--shared-memory=" + shared, only, CASES), "1 of 1");
  }

  /** Threads in sync read each other's fields, whose duplicates a reverse exchange sets to 0. */
  @Test
  void duplicatesAreClearedOnlyOnceTheNeighbourHasReadThem() {
    assertPassed(
        here(Backend.OPENCL, "-n", "2", "--only=device.sync.seams-adjoint", "--cases=40"),
        "1 of 1");
  }

  /** A launch that waited for a message, or for another thread's launch, would never return. */
  @ParameterizedTest
  @CsvSource({"threads,on", "mpi,off"})
  void theModeGpuRunsThoughLaunchesBlock(String transport, String shared) {
    Gcl.assumeInstalled("mpirun");
    String command =
        "check -n 2 --only=device.gpu.allocating --timeout=30 --transport=%s --shared-memory=%s"
            .formatted(transport, shared);
    Gcl run = Gcl.with(command.split(" ")).env("CUDA_LAUNCH_BLOCKING", "1");
    assertPassed(Backend.CUDA.offerTo(run).brief().run(), "1 of 1");
  }

  @Test
  @Tag("slow")
  void aCudaAwareMpiGetsDeviceAddresses() {
    Gcl.assumeInstalled("mpirun");
    Gcl run =
        Gcl.with(
            "commtest",
            "-n",
            "2",
            "--ke=2",
            "--transport=mpi",
            "--mode=mpi",
            "--gpu-aware-mpi=on",
            "--disable-Fortran",
            "--nstop=1");
    assertPassed(
        Backend.CUDA.offerTo(run).env("STAND_IN_VISIBLE", "1").run(),
        "messages in device memory to 1 of 1");
  }

  /** The host can touch the stand-in's memory only where MPI is meant to. */
  @ParameterizedTest
  @CsvSource({
    "0,--mode=mpi,; messages to 1 of 1",
    "1,--mode=mpi,; messages in device memory to 1 of 1",
    "1,--mode=gpu --shared-memory=off,; messages in device memory forwarded by the host to 1 of 1"
  })
  @Tag("slow")
  void anOpenMpiBuiltForCudaGetsDeviceAddressesOnlyIfThatIsOn(String on, String flags, String way) {
    Gcl.assumeInstalled("mpirun.openmpi");
    String command = "commtest -n 2 --ie=22 --je=17 --ke=2 --nstop=1 --transport=mpi " + flags;
    Gcl run =
        Gcl.with(command.split(" "))
            .env("GCL_LAUNCHER", "mpirun.openmpi")
            .env("LD_PRELOAD", Backend.built("built_for_cuda.so").toString())
            .env("OMPI_MCA_opal_cuda_support", on)
            .env("STAND_IN_VISIBLE", on);
    assertPassed(Backend.CUDA.offerTo(run).brief().run(), way);
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"sync", "gpu"})
  void withoutIpcProcessesShareHostMemory(String mode) {
    Gcl run = onMpi(Backend.CUDA, "-n", "3", "--only=device." + mode + ".random");
    assertPassed(run.env("STAND_IN_PEERS", "0").run(), "1 of 1");
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"OPENCL,gpu", "CUDA,async"})
  void processesForwardMessagesForTheirDevices(Backend backend, String mode) {
    assertPassed(
        onMpi(backend, "-n", "2", "--shared-memory=off", "--mode=" + mode).run(), mode + ".ring");
  }

  private static Outcome here(Backend backend, String... flags) {
    backend.require();
    Stream<String> common = Stream.of("--device=" + backend.api, "--timeout=60");
    return Gcl.inThisJvm(
        new CheckCommand(), Stream.concat(common, Stream.of(flags)).toArray(String[]::new));
  }

  private static Gcl onMpi(Backend backend, String... flags) {
    Gcl.assumeInstalled("mpirun");
    Stream<String> common = Stream.of("check", "--transport=mpi");
    return backend.offerTo(
        Gcl.with(Stream.concat(common, Stream.of(flags)).toArray(String[]::new)));
  }

  private static void assertPassed(Outcome outcome, String... words) {
    assertThat(outcome.status()).as(outcome.out() + outcome.err()).isZero();
    assertThat(outcome.out()).contains(words);
  }
}
