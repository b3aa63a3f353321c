package gcl.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import gcl.launch.run.RunCommand;
import gcl.programs.Gcl.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** examples/CosineBell.java and examples/Tripolar.java. */
@Tag("long")
class GlobalExamplesTest {
  private static final int CELLS = 24;

  @TempDir static Path folder;
  private static List<String> bell;
  private static List<String> tripolar;

  @BeforeAll
  static void runOnOneRank() throws Exception {
    Examples.compile(folder, "CosineBell", "Tripolar");
    bell = bell(1, CELLS);
    tripolar = run(1, "Tripolar");
  }

  @Test
  void massIsConserved() {
    assertThat(word(bell.getFirst(), 6))
        .isCloseTo(word(bell.getFirst(), 1), withinPercentage(1e-13));
    assertThat(word(tripolar.getLast(), 3))
        .isCloseTo(word(tripolar.getFirst(), 3), withinPercentage(1e-13));
  }

  @Test
  void theTracerCrossesThePole() {
    assertThat(tripolar)
        .extracting(line -> word(line, 7))
        .containsExactly(45.0, 68.0, 89.0, 68.0, 45.0);
    assertThat(tripolar.getFirst()).endsWith(" 89 E");
    assertThat(tripolar.getLast()).endsWith(" -89 E");
    assertThat(word(tripolar.getLast(), 5)).isBetween(0.95, 1.0);
  }

  @Test
  void theBellsErrorFallsWithTheSquareOfTheSpacing() {
    double halved = word(bell(1, 2 * CELLS).getLast(), 1);
    assertThat(word(bell.getLast(), 1) / halved).isBetween(3.5, 6.0);
    assertThat(halved / word(bell(1, 4 * CELLS).getLast(), 1)).isBetween(4.0, 6.0);
  }

  @Test
  void thePictureHasEveryCell() throws Exception {
    var parsed =
        DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(picture(1, CELLS).toFile());
    assertThat(parsed.getElementsByTagName("circle").getLength()).isEqualTo(6 * CELLS * CELLS);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5})
  void fewRanksGiveTheSameBits(int ranks) {
    assertThat(bell(ranks, CELLS)).isEqualTo(bell);
    assertThat(picture(ranks, CELLS)).hasSameBinaryContentAs(picture(1, CELLS));
    assertThat(run(ranks, "Tripolar")).isEqualTo(tripolar);
  }

  @ParameterizedTest
  @Tag("slow")
  @ValueSource(ints = {6, 24})
  void manyRanksGiveTheSameBits(int ranks) {
    fewRanksGiveTheSameBits(ranks);
  }

  private static List<String> bell(int ranks, int cells) {
    return run(ranks, "CosineBell", cells + "", picture(ranks, cells) + "");
  }

  private static Path picture(int ranks, int cells) {
    return folder.resolve(ranks + "-" + cells + ".svg");
  }

  private static List<String> run(int ranks, String... command) {
    Stream<String> flags = Stream.of("-n" + ranks, "--class-path", folder + "");
    Outcome outcome =
        Gcl.inThisJvm(
            new RunCommand(), Stream.concat(flags, Stream.of(command)).toArray(String[]::new));
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.out().lines().toList();
  }

  private static double word(String line, int place) {
    return Double.parseDouble(line.split(",? ", -1)[place]);
  }
}
