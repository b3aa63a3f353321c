package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.bench.halo.HaloCommand;
import gcl.programs.bench.stencil.StencilCommand;
import gcl.programs.cluster.Echo;
import gcl.programs.commtest.CommTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The commands and the example, on a device. */
@Tag("long")
class DeviceProgramsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"OPENCL,async,single", "CUDA,gpu,double"})
  void commTestValidatesAndNamesItsDevice(Backend backend, String mode, String precision)
      throws IOException {
    backend.require();
    String flags =
        "-a 2 --ie=22 --je=17 --ke=3 --lperi_y --nbl_exchg=2 --nGCLHandlers=2 --ntracer-perHandler=3 --nstop=2 --disable-Fortran"
            + " --device=%s --mode=%s --precision=%s".formatted(backend.api, mode, precision);
    JsonObject json = json(Gcl.inThisJvm(new CommTest(), withJson(flags)));
    assertThat(json.get("validated").getAsBoolean()).isTrue();
    assertThat(json.get("device").getAsString()).isEqualTo(backend.api);
    assertThat(json.get("device_name").getAsString()).endsWith("(a CPU)");
    assertThat(json.getAsJsonObject("gcl").get("route").getAsString()).startsWith(mode + " mode");
  }

  @Test
  void onTheCpuMpiForcesMessagesAndAsyncIsRefused() throws IOException {
    String flags = "-a 2 --ie=22 --je=17 --ke=1 --disable-Fortran --mode=";
    JsonObject json = json(Gcl.inThisJvm(new CommTest(), withJson(flags + "mpi")));
    assertThat(json.getAsJsonObject("gcl").get("route").getAsString()).startsWith("messages");
    Outcome refused = Gcl.inThisJvm(new CommTest(), withJson(flags + "async"));
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.err()).contains("the mode async needs a device", "--device=gpu");
  }

  @Test
  void theScriptsVariablesReachLaunchedRanks() {
    Gcl.assumeInstalled("mpirun");
    Gcl run = Gcl.with("commtest", "-n", "2", "--device=gpu", "--transport=mpi", "--dry-run");
    assertThat(run.env("COMM_USE_COMM", "1").env("COMM_USE_ASYNC", "1").run().out())
        .contains("-Dgcl.mode=async");
  }

  @Test
  void theBenchmarkTimesEveryModeBesideItsBaseline() throws IOException {
    Backend.OPENCL.require();
    String flags = "--device=opencl --workload=small --rounds=1 --millis=10";
    JsonObject json = json(Gcl.inThisJvm(new HaloCommand(), withJson(flags)));
    JsonObject small = json.getAsJsonObject("workloads").getAsJsonObject("small");
    assertThat(small.getAsJsonObject("modes").keySet())
        .containsExactly("mpi", "sync", "async", "gpu");
    for (String key : List.of("step_us", "baseline_us", "copy_us")) {
      assertThat(small.get(key).getAsDouble()).isPositive();
    }
  }

  @ParameterizedTest
  @Tag("slow")
  @CsvSource({"CosineBell.java 12,error", "Tripolar.java,step 120"})
  void theGlobalExamplesPrintTheCpusBits(String example, String lastWords) throws IOException {
    theExamplesPrintTheCpusBits(example, lastWords);
  }

  @ParameterizedTest
  @CsvSource({
    "Heat3D.java,checksum",
    "ShallowWater.java 50,step 50",
    "Multigrid.java S,iteration 4"
  })
  @Tag("slow")
  void theExamplesPrintTheCpusBits(String example, String lastWords) throws IOException {
    Outcome cpu = example("-n 1", example).run();
    assertThat(cpu.out()).as(cpu.err()).contains(lastWords);
    for (Backend backend : Backend.values()) {
      for (String flags :
          Backend.FULL
              ? List.of("-n 1", "-n 3 --mode=sync", "-n 2 --transport=mpi")
              : List.of("-n 2")) {
        assertThat(backend.offerTo(example(flags, example)).run())
            .as(backend + " " + flags)
            .isEqualTo(cpu);
      }
    }
  }

  private Gcl example(String flags, String example) throws IOException {
    List<String> words = new ArrayList<>(List.of(("run " + flags + " " + example).split(" ", -1)));
    words.replaceAll(word -> word.endsWith(".java") ? Gcl.ROOT + "/examples/" + word : word);
    return Gcl.with(words.toArray(String[]::new))
        .brief()
        .in(Files.createTempDirectory(folder, "run"));
  }

  @ParameterizedTest
  @EnumSource
  void theStencilBenchmarkComparesWithAHandWrittenKernel(Backend backend) throws IOException {
    backend.require();
    String flags = "--cells=21 --rounds=1 --millis=1 --device=" + backend.api;
    JsonObject json = json(Gcl.inThisJvm(new StencilCommand(), withJson(flags)));
    assertThat(json.get("same_bits").getAsBoolean()).isTrue();
    for (String key : List.of("speed", "share_of_copy", "sum_us")) {
      assertThat(json.get(key).getAsDouble()).isPositive();
    }
    assertThat(Gcl.inThisJvm(new StencilCommand(), withJson(flags + " --workload=lbm")).err())
        .contains("leave out --workload");
  }

  @ParameterizedTest
  @CsvSource({"threads,cuda,1", "mpi,cuda,1", "mpi,cpu,0"})
  void aProgramThatIgnoresTheDeviceIsToldSo(String transport, String device, long warnings) {
    Gcl.assumeInstalled("mpirun");
    String command =
        "run -n 2 --transport=%s --device=%s --class-path=halo-tests/target/test-classes %s"
            .formatted(transport, device, Echo.class.getName());
    Outcome outcome = Gcl.with(command.split(" ")).brief().run();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.err().lines().filter(line -> line.contains("accelerated()")).count())
        .isEqualTo(warnings);
  }

  @Test
  void aDeviceThatIsNotThereIsAnErrorNotTheCpu() {
    Outcome none =
        Backend.CUDA
            .offerTo(Gcl.with("commtest", "--device=gpu", "-a", "2"))
            .env("STAND_IN_DEVICES", "0")
            .env("OCL_ICD_VENDORS", folder.toString())
            .run();
    assertThat(none.status()).isEqualTo(2);
    assertThat(none.out()).isEmpty();
    assertThat(none.err())
        .contains("CUDA driver finds no device", "pocl-opencl-icd")
        .hasLineCount(1);
  }

  /** The loader gives up at the first file of the name, and these are empty. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void aMissingOpenClDriverIsNamed() throws IOException {
    Files.createFile(folder.resolve("libOpenCL.so.1"));
    Files.createFile(folder.resolve("libOpenCL.so"));
    Outcome outcome =
        Gcl.with("commtest", "--device=opencl").env("LD_LIBRARY_PATH", folder.toString()).run();
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err()).contains("no OpenCL driver", "pocl-opencl-icd").hasLineCount(1);
  }

  @Test
  void aMissingCudaDriverIsNamed() {
    Outcome outcome = Gcl.with("check", "--device=cuda", "--only=device.sync.one-way").run();
    assumeFalse(outcome.status() == 0, "this machine has a CUDA device");
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).containsPattern("no CUDA driver|finds no device").hasLineCount(1);
  }

  @Test
  @Tag("slow")
  void aBundleDrivesDevicesWithNothingButItsOwnRuntime() throws IOException {
    Path home = Files.createDirectory(folder.resolve("two words"));
    assertThat(Gcl.with("bundle", "-o", home + "/b.tar").run().status()).isZero();
    assertThat(Gcl.process("tar", "-xf", "b.tar").in(home).run().status()).isZero();
    String gcl = home + "/gcl4j/bin/gcl";
    for (Backend backend : Backend.values()) {
      Gcl check = Gcl.process(gcl, "check", "-n", "2", "--only=device.gpu.random");
      Outcome outcome = backend.offerTo(check).env("JAVA_HOME", "/nonexistent").in(folder).run();
      assertThat(outcome.out()).contains("1 of 1 checks passed");
      assertThat(outcome.err()).isEmpty();
    }
    assertThat(home.resolve("gcl4j/bin/check-gpu")).isExecutable();
  }

  @Test
  void aBundleNeedsAnArchivesName() {
    Outcome outcome = Gcl.with("bundle", "-o", folder + "/b.zip").run();
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(".tar.xz");
  }

  private String[] withJson(String flags) {
    return (flags.replace(" ", "\n") + "\n--json=" + folder.resolve("out.json")).split("\n");
  }

  private JsonObject json(Outcome outcome) throws IOException {
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return JsonParser.parseString(Files.readString(folder.resolve("out.json"))).getAsJsonObject();
  }
}
