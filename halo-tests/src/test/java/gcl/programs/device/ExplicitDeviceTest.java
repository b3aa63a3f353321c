package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.comm.Communicator;
import gcl.grid.Device;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.bench.solver.HeatCommand;
import gcl.programs.commtest.CommTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which device a rank gets. The stand-in passes for a GPU, and PoCL is a CPU. */
@Tag("long")
class ExplicitDeviceTest {
  private static final String NO_CPU = "gpu never means a CPU";

  @BeforeEach
  void requireBoth() {
    Backend.OPENCL.require();
    Backend.CUDA.require();
  }

  @ParameterizedTest
  @CsvSource({
    "auto,,cuda",
    "auto,gpu,cuda",
    "auto,opencl,opencl",
    "auto,cuda,cuda",
    "gpu,,cuda",
    "gpu,gpu,cuda",
    "gpu,cuda,cuda",
    "opencl,,opencl",
    "opencl,opencl,opencl",
    "cuda,,cuda",
    "cuda,gpu,cuda",
    "cuda,cuda,cuda"
  })
  void theDeviceSuitsTheSettingAndTheProgram(String setting, String kind, String api) {
    Backend.runUnder(
        2,
        Map.of("device", setting),
        comm -> {
          try (Device device = open(comm, kind)) {
            assertThat(device.api()).isEqualTo(api);
          }
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cuda   | opencl | asks for opencl, but -Dgcl.device is cuda",
        "opencl | cuda   | asks for cuda, but -Dgcl.device is opencl",
        "gpu    | opencl | " + NO_CPU,
        "opencl | gpu    | " + NO_CPU,
        "cpu    |        | needs a device, but -Dgcl.device is cpu",
        "cpu    | gpu    | needs a device, but -Dgcl.device is cpu",
        "cpu    | opencl | needs a device, but -Dgcl.device is cpu",
        "cpu    | cuda   | needs a device, but -Dgcl.device is cpu"
      })
  void aConflictIsRefusedOnEveryRank(String setting, String kind, String message) {
    assertRefused("device", setting, comm -> open(comm, kind), message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "OPENCL     | device       | cuda   | asks for opencl, but -Dgcl.device is cuda",
        "OPENCL     | device       | gpu    | is gpu, but the program's queue is on",
        "OPENCL     | device       | cpu    | needs a device",
        "CUDA | device       | opencl | asks for cuda, but -Dgcl.device is opencl",
        "CUDA | device-index | 1      | is 1, but the program's queue is on CUDA stand-in 0"
      })
  void aQueueOnAnotherDeviceIsRefused(Backend backend, String name, String value, String message) {
    Object[] queue = new Object[1];
    backend.run(1, Map.of(), (_, device) -> queue[0] = Raw.beside(device, 8).queue());
    assertRefused(name, value, comm -> Device.attach(comm, queue[0]), message);
  }

  @Test
  void processesRefuseAConflictToo(@TempDir Path sources) throws IOException {
    Gcl.assumeInstalled("mpirun");
    Path program =
        Files.writeString(
            sources.resolve("Open.java"),
            "void main() { gcl.World.run(comm -> gcl.grid.Device.open(comm, \"opencl\").close()); }");
    String flags = "run -n 2 --transport=mpi --device=cuda " + program;
    assertRefused(Gcl.with(flags.split(" ")).brief().run(), "asks for opencl, but", "is cuda");
  }

  @ParameterizedTest
  @CsvSource({"threads", "mpi"})
  void whenCudaFailsToStartGpuGivesBothReasons(String transport) {
    Gcl.assumeInstalled("mpirun");
    Gcl run = Gcl.with("check", "-n", "2", "--device=gpu", "--transport=" + transport);
    assertRefused(
        withoutCuda(run).run(), "For cuda, ", "CUDA_ERROR_NO_DEVICE", "For opencl, ", NO_CPU);
  }

  @Test
  void whenCudaFailsToStartGpuTakesAGpuOfOpenCl() {
    Gcl run =
        Gcl.with("check", "-n", "1", "--device=gpu", "--need-gpu", "--only=device.sync.one-way");
    Outcome outcome = Backend.underLayer(withoutCuda(run)).run();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out()).contains("The device is opencl");
  }

  @ParameterizedTest
  @CsvSource({
    "--mode=sync," + NO_CPU,
    "--device=opencl," + NO_CPU,
    "--device=cpu,on the CPU",
    "--device=auto --device-index=auto,this run is for a GPU"
  })
  void checkGpuCannotPassOnACpu(String flags, String message) {
    Gcl run = Gcl.process(("bin/check-gpu " + flags).split(" "));
    assertRefused(withoutCuda(run).run(), message);
  }

  @Test
  void anIndexWithNoDeviceIsRefused() {
    assertRefused(
        Gcl.inThisJvm(new CommTest(), "--device-index=1"), "--device-index picks a device");
  }

  @Test
  void aBenchmarkOfTheCpuRefusesADevice() {
    assertRefused(Gcl.inThisJvm(new HeatCommand(), "--device=cuda"), "runs on the CPU alone");
  }

  private static Device open(Communicator comm, String kind) {
    return kind == null ? Device.open(comm) : Device.open(comm, kind);
  }

  private static Gcl withoutCuda(Gcl process) {
    return Backend.CUDA.offerTo(process).env("STAND_IN_DEVICES", "0").brief();
  }

  private static void assertRefused(
      String name, String value, Function<Communicator, Device> opening, String message) {
    Backend.runUnder(
        2,
        Map.of(name, value),
        comm ->
            assertThatIllegalArgumentException()
                .isThrownBy(() -> opening.apply(comm))
                .withMessageContaining(message));
  }

  private static void assertRefused(Outcome outcome, String... words) {
    assertThat(outcome.status()).as(outcome.out() + outcome.err()).isEqualTo(2);
    assertThat(outcome.err()).contains(words);
  }
}
