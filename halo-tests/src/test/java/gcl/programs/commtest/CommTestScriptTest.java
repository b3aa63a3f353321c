package gcl.programs.commtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import gcl.internal.os.SharedSlab;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts CommTest as its users do. */
class CommTestScriptTest {
  private static final String BATCH_FLAGS =
      " --enable-GCL --ntracer-perHandler 3 --nGCLHandlers 30 --lperi_y"
          + " --disable-validation-report --nbl_exchg 2";

  private static void assertValidated(Outcome outcome, int ranks) {
    assertThat(outcome.err()).isEmpty();
    assertThat(outcome.status()).isZero();
    assertThat(outcome.out().lines().filter(line -> line.matches("ID: \\d validated")))
        .hasSize(ranks);
  }

  private static Gcl commTest(String flags) {
    return Gcl.with(("commtest " + flags).split(" ", -1));
  }

  @Test
  void theFirstRunWorksThroughALinkInAnotherFolder(@TempDir Path temporary) throws IOException {
    Path folder = Files.createDirectory(temporary.resolve("my runs"));
    Files.createSymbolicLink(folder.resolve("link"), Gcl.ROOT.resolve("bin/CommTest"));
    assertValidated(
        Gcl.process("./link", "--nprocx=2", "--l2dim", "--json=a b.json").in(folder).run(), 2);
    Files.delete(folder.resolve("link")); // or JUnit warns of a link that leads out of its folder
    assertThat(folder.resolve("a b.json")).content().contains("\"validated\": true");
  }

  @Test
  @Tag("slow")
  void theSmallBatchLineValidates() {
    assertValidated(commTest("--nprocx 2 --nprocy 4 --ie 52 --je 35" + BATCH_FLAGS).run(), 8);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"--nprocx 1 --nprocy 8", "--nprocx 2 --nprocy 4"})
  void theLargeBatchLinesValidate(String grid) {
    assertValidated(commTest(grid + " --ie 520 --je 350" + BATCH_FLAGS).run(), 8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mpirun", "mpiexec.mpich"})
  @Tag("slow")
  void anMpiTransportStartsItsOwnLauncher(String launcher) {
    Gcl.assumeInstalled(launcher);
    Outcome outcome =
        commTest("--transport=mpi -n 3 --lperi_x --ke 3 --nstop 5")
            .env("GCL_LAUNCHER", launcher)
            .brief()
            .run();
    assertValidated(outcome, 3);
    assertThat(outcome.out()).contains("transport mpi");
  }

  @Test
  @Tag("slow")
  void processesCopyStraightBetweenTheTilesOfACube() {
    Gcl.assumeInstalled("mpirun");
    assumeTrue(SharedSlab.serves(1 << 20), "Linux gives shared memory no huge pages");
    Outcome outcome =
        commTest(
                "--transport=mpi -n 2 --cubed-sphere --ie 40 --ntracer-perHandler 2 --route=straight --nstop 3")
            .brief()
            .run();
    assertThat(outcome.out())
        .as("%s", outcome)
        .contains("it copies directly", "Every cell is right");
  }

  @Test
  void aJobOfTheWrongSizeGetsOneError() {
    Gcl.assumeInstalled("mpiexec.mpich");
    Outcome outcome =
        Gcl.process("mpiexec.mpich", "-n", "3", Gcl.SCRIPT, "commtest", "--nprocx=2").run();
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).containsOnlyOnce("ask for 2 ranks but the job has 3");
  }
}
