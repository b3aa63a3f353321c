package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bin/check-gpu} on the stand-in. {@link ExplicitDeviceTest} has its refusal of a CPU. */
class CheckGpuTest {
  @TempDir Path folder;

  private Gcl checkGpu(String flags) {
    String[] words =
        (Gcl.ROOT.resolve("bin/check-gpu") + "\n" + flags.replace(' ', '\n')).split("\n", -1);
    return Backend.STAND_IN.offerTo(Gcl.process(words)).in(folder);
  }

  @Test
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
  void aPartThatTheHostCannotRunIsSkippedWithTheReason() {
    Outcome outcome =
        checkGpu("--only=two --limit=300").env("GCL_LAUNCHER", "no-such-launcher").run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out()).containsPattern("\ntwo processes +skipped .*no-such-launcher");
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
  void theChecksOfSeveralDevicesAndProcessesPass() {
    Gcl.assumeInstalled("mpirun");
    for (String part : new String[] {"a", "two"}) {
      Outcome outcome = checkGpu("--limit=300 --timeout=120 --only=" + part).run();
      assertThat(outcome.out()).as("%s", outcome).containsPattern("\n" + part + " [a-z ]+ ok ");
    }
  }
}
