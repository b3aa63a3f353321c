package gcl.programs.md;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.md.Atoms.AtomRandom;
import gcl.programs.md.MdResults.OutputRow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MdCommandTest {
  @TempDir Path folder;

  static Stream<Arguments> referencesAndRanks() {
    if (Boolean.getBoolean("tests.full")) {
      return Stream.of(Reference.values())
          .flatMap(each -> Stream.of(1, 2, 4, 8).map(ranks -> Arguments.of(each, ranks)));
    }
    return Stream.of(
        Arguments.of(Reference.EAM, 1),
        Arguments.of(Reference.HOT_EAM, 4),
        Arguments.of(Reference.LENNARD_JONES, 8));
  }

  @ParameterizedTest
  @MethodSource("referencesAndRanks")
  void matchesCoMd(Reference reference, int ranks) throws IOException {
    Path json = folder.resolve("out.json");
    Outcome outcome = Gcl.inThisJvm(new MdCommand(), reference.flags(json, "--ranks=" + ranks));
    assertThat(outcome.status()).as(outcome.err()).isZero();
    JsonObject results = reference.check(json);
    assertThat(results.get("ranks").getAsInt()).isEqualTo(ranks);
    assertThat(results.get("us_per_atom_step").getAsDouble()).isPositive();
    assertThat(outcome.out()).contains("\nforces ", "\nhalo ", "\nreductions ");
  }

  @Test
  void theRandomNumbersAreCoMds() {
    assertThat(new AtomRandom(0, AtomRandom.MOMENTA).state()).isEqualTo(1103414455622051845L);
  }

  @ParameterizedTest
  @CsvSource({"2,2x1x1", "4,2x2x1", "8,2x2x2", "16,4x2x2", "32,4x4x2", "7,7x1x1"})
  void aCubeGetsTheStudysGrids(int ranks, String grid) {
    assertThat(new BoxShape(80, 80, 80).gridFor(ranks)).hasToString(grid);
  }

  @Test
  void aRodIsCutAcross() {
    assertThat(new BoxShape(4, 4, 64).gridFor(8)).hasToString("1x1x8");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-x 1 -y 1 -z 1", "-x 1 -y 2 -z 3 -i 3 -k 2"})
  void aBoxUnderTheCutoffHasTheCrystalsEnergy(String flags) {
    List<OutputRow> rows = rows(flags + " -T 0 -N 3");
    assertThat(rows).extracting(OutputRow::step).containsExactly(0, 3);
    assertThat(rows.getLast().total()).isCloseTo(-1.243619295078, within(1e-10));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-l 4", "-l 9", "-e -d nowhere"})
  void aMeltIsTheSameOnEveryGrid(String kind) {
    String flags = kind + " -x 5 -y 3 -z 4 -T 9000 -r 0.2 -D 2 -N 130 -n 60";
    List<OutputRow> one = rows(flags);
    assertThat(one).extracting(OutputRow::step).containsExactly(0, 60, 120, 130);
    assertThat(one.getLast().total()).isCloseTo(one.getFirst().total(), within(5e-3));
    OutputRow many = rows(flags + " -i 3 -k 2").getLast();
    assertThat(many.atoms()).isEqualTo(240);
    assertThat(many.potential()).isCloseTo(one.getLast().potential(), within(1e-9));
  }

  @Test
  void theBuiltInCopperIsAnnouncedAndHasItsPapersCohesiveEnergy() {
    Outcome outcome = md("-e -d nowhere -x 3 -y 3 -z 3 -N 0 -m cta_cell -i 2");
    assertThat(outcome.err())
        .contains("no table Cu_u6.eam in nowhere", "built-in", "-m", "no effect")
        .hasLineCount(2);
    assertThat(outcome.out()).contains("Cleri and Rosato");
    assertThat(rows(outcome).getFirst().potential()).isCloseTo(-3.544, within(1e-3));
  }

  /** The energies are those to which the potentials were fitted. */
  @ParameterizedTest
  @CsvSource({"-t setfl,-3.54", "-p CuNi.eam.alloy --element=Ni,-4.45", "-p Au_u3.eam,-3.93"})
  void otherTablesGiveTheirCohesiveEnergies(String flags, double energy) {
    Reference.assumeTables();
    OutputRow row = rows("-e -x 3 -y 3 -z 3 -N 0 " + flags).getFirst();
    assertThat(row.potential()).isCloseTo(energy, within(1e-2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-D 2000               | step 1: an atom jumped",
        "-D 1e308 -T 1e300     | step 1: an atom's position is no finite number",
        "-e -d nowhere -D 55 -n 1 | the total energy went from"
      })
  void aRunThatBlowsUpSaysWhy(String flags, String cause) {
    Outcome outcome = md("-x 3 -y 3 -z 3 -i 2 " + flags);
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err()).containsOnlyOnce("blew up").contains(cause, "-D");
    assertThat(outcome.err()).doesNotContain("\tat ");
    assertThat(outcome.out()).doesNotContain("NaN");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-e -p missing.eam          | there is no table missing.eam in pots",
        "-e -p Cu_u6.eam -d nowhere | there is no table Cu_u6.eam in nowhere; correct -p",
        "-e -t eam                  | one of funcfl, setfl",
        "-D 0                       | --dt is 0.0; set it above 0",
        "-T NaN                     | --temp is \"NaN\"; set it to a finite number",
        "-r -1                      | --delta is -1.0; set it to 0 or more",
        "-n 0                       | --printRate is \"0\"",
        "-i 2 --ranks=3             | does not fit the process grid 2x1x1",
        "-x 2000 -y 2000 -z 2000    | limit of 2^32 atoms",
        "-x 500 -y 500 -z 500       | use more ranks or fewer cells",
        "-l 0.01                    | check -l",
        "--mode=async               | needs a device"
      })
  void badInputIsRefused(String flags, String message) {
    Outcome outcome = md(flags);
    assertThat(outcome.status()).isEqualTo(2);
    assertThat(outcome.err()).contains(message).hasLineCount(1);
  }

  @Test
  @Tag("slow")
  void theBenchmarkRunsLammpsOnTheSameJob() {
    Reference.assumeTables();
    Gcl.assumeInstalled("lmp");
    Gcl.assumeInstalled("mpirun.openmpi");
    Gcl run = Gcl.with("bench md -x 4 -y 4 -z 4 -N 10 --rounds=1".split(" "));
    Outcome outcome = run.env("GCL_LAUNCHER", "mpirun.openmpi").run();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out()).containsPattern("has \\d+\\.\\d+ times the speed of the best LAMMPS");
  }

  private static Outcome md(String flags) {
    return Gcl.inThisJvm(new MdCommand(), flags.split(" +"));
  }

  private static List<OutputRow> rows(String flags) {
    return rows(md(flags));
  }

  private static List<OutputRow> rows(Outcome outcome) {
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.out().lines().flatMap(line -> MdReport.row(line).stream()).toList();
  }
}
