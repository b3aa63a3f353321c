package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code bin/check-gpu} on the stand-in. {@link ExplicitDeviceTest} has its refusal of a CPU. */
@Tag("long")
class CheckGpuTest {
  @TempDir Path folder;

  private Gcl checkGpu(String flags) {
    String[] words =
        (Gcl.ROOT.resolve("bin/check-gpu") + "\n" + flags.replace(' ', '\n')).split("\n", -1);
    return Backend.CUDA.offerTo(Gcl.process(words)).in(folder);
  }

  @Test
  @Tag("slow")
  void mdIsComparedWithTheCpuAndTimed() {
    Outcome outcome = checkGpu("--only=md --limit=300").run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out())
        .containsPattern(
            "\none rank +ok .*\nmd on the CPU +ok .*\nmd +ok .*[0-9] us for each atom");
    assertThat(folder.resolve("check-gpu.json"))
        .content()
        .contains("\"passed\": true", "\"last_row\"");
  }

  @Test
  @Tag("slow")
  void aPartThatTheHostCannotRunIsSkippedWithTheReason() {
    Outcome outcome =
        checkGpu("--only=two --limit=300").env("GCL_LAUNCHER", "no-such-launcher").run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out())
        .containsPattern(
            "\ntwo devices +ok .*cuda on .*device memory.*\ntwo devices, gpu +ok .*\ntwo processes +skipped .*no-such-launcher");
  }

  /** No mode's checks end within a second. */
  @Test
  void itGoesOnAfterAPartIsEndedAtItsLimit() {
    Outcome outcome = checkGpu("--only=mode --limit=1").run();
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(3);
    assertThat(outcome.out())
        .containsPattern("\nmode mpi +failed .*limit of 1 s\n(.*\n){2}mode gpu +failed");
    assertThat(folder.resolve("check-gpu.json")).content().contains("\"passed\": false");
  }

  @Test
  @Tag("slow")
  void aDriverThatFindsNoDeviceFailsThoughOpenClHasAGpu() {
    Outcome outcome =
        Backend.underLayer(checkGpu("--only=CUDA --limit=300")).env("STAND_IN_DEVICES", "0").run();
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(2);
    assertThat(outcome.out())
        .containsPattern("\none rank +ok .*opencl on .*\nCUDA +refused .*finds no device");
  }

  @Test
  @Tag("slow")
  void twoProcessesReachEachOthersDeviceMemory() {
    Gcl.assumeInstalled("mpirun");
    assertThat(checkGpu("--limit=300 --timeout=120 --only=two").run().out())
        .containsPattern("\ntwo processes +ok .*device memory.*\ntwo processes, graphs +ok");
  }

  @ParameterizedTest
  @ValueSource(strings = {"messages", "tuning"})
  @Tag("slow")
  void aPartPasses(String name) {
    assertThat(checkGpu("--limit=300 --timeout=120 --only=" + name).run().out())
        .containsPattern("\n" + name + " +ok ");
  }

  /** The stand-in would take many minutes for the large workloads. */
  @Test
  @Tag("slow")
  void theBenchmarksStepsAreInTheTable() {
    Gcl run =
        Backend.underLayer(
            checkGpu("--device=opencl --limit=600 --timeout=120 --mode=sync --only=bench"));
    assertThat(run.run().out())
        .containsPattern(
            "\nbench stencil +ok .*heat at [0-9.]+ of.*\nbench sync +ok .*cosmo-x [0-9.]+ us, small [0-9.]+ us");
  }
}
