package gcl.programs.commtest;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.ProcessGrid;
import gcl.launch.flags.FlagParser;
import gcl.programs.RunLocation;
import gcl.programs.commtest.TracerExchange.Scheme;
import gcl.programs.commtest.Validator.WrongCells;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

/** What flags mean, without running anything. */
class SetupTest {
  private static CommTestSetup setup(OptionalInt job, String... flags) {
    return CommTestSetup.of(new FlagParser(CommTestFlags.ALL).parse(List.of(flags)), job);
  }

  private static CommTestSetup setup(String... flags) {
    return setup(OptionalInt.empty(), flags);
  }

  @Test
  void theDefaultsAreThoseOfTheCppProgram() {
    CommTestSetup setup = setup();
    assertThat(setup.domain())
        .isEqualTo(new Domain(128, 112, 60, 3, 3, false, false, false, Globe.NONE));
    assertThat(List.of(setup.ranks(), setup.handlers(), setup.tracers())).containsExactly(1, 1, 50);
    assertThat(setup.schemes()).containsExactly(Scheme.GCL, Scheme.FORTRAN);
  }

  @Test
  void aSliceIsOnePeriodicRow() {
    assertThat(setup("--l2dim", "--nblines=2", "--je=5", "--nprocy=1").domain())
        .isEqualTo(new Domain(128, 5, 60, 2, 2, false, true, true, Globe.NONE));
  }

  @Test
  void oldSpellingsAndPrefixesWork() {
    assertThat(setup("--ntracer-perHander", "7").tracers()).isEqualTo(7);
    assertThat(setup("--ntr=7", "--nGCL=2").tracers()).isEqualTo(14);
  }

  @Test
  void theLaterOfEnableAndDisableWins() {
    assertThat(setup("--disable-GCL", "--enable-GCL", "--enable-F", "--disable-F").schemes())
        .containsExactly(Scheme.GCL);
  }

  @Test
  void theProcessGridIsChosenToFitAJob() {
    assertThat(setup(OptionalInt.of(6)).decomposition().processGrid())
        .isEqualTo(new ProcessGrid(3, 2, 1));
    assertThat(setup(OptionalInt.of(6), "--l2dim").decomposition().processGrid())
        .isEqualTo(new ProcessGrid(6, 1, 1));
  }

  @Test
  void theReportOfThousandsOfRanksIsShort() {
    CommTestSetup setup = setup("-a", "64", "-b", "64", "--ie=1000", "--je=1000");
    var right = new WrongCells(0, List.of(), List.of(new BitSet()));
    var results =
        new CommTestResults(
            setup,
            new RunLocation("mpi", "cpu", "", "sync"),
            Collections.nCopies(4096, "n"),
            Collections.nCopies(4096, right),
            List.of());
    assertThat(TextReport.of(results).lines())
        .hasSizeLessThan(40)
        .contains("ID: 0 to 4095 validated")
        .anyMatch(line -> line.startsWith("4095 "));
  }
}
