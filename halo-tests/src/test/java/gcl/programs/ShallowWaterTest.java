package gcl.programs;

import static java.util.Comparator.comparingDouble;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import gcl.World;
import gcl.io.NetcdfReader;
import gcl.launch.run.RunCommand;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** examples/ShallowWater.java, against its own unbroken run on one rank. */
class ShallowWaterTest {
  private static final String SOURCE = Gcl.ROOT.resolve("examples/ShallowWater.java").toString();

  /** By then the waves have met three of the walls. */
  private static final int STEPS = 150;

  @TempDir static Path classes;
  @TempDir static Path serial;
  private static List<String> serialLines;

  @TempDir Path folder;

  @BeforeAll
  static void runOnOneRank() throws Exception {
    Examples.compile(classes, "ShallowWater");
    serialLines = run(1, STEPS, serial);
  }

  @Test
  void massIsConservedWhileTheHumpCollapses() {
    assertThat(serialLines).hasSize(4).first().asString().endsWith("up to 12.0 m deep");
    double hump = 2 * Math.PI * 30; // the integral of the bell, in cells
    assertThat(word(serialLines.getFirst(), 2))
        .isCloseTo((96 * 64 * 10 + hump) * 1e6, withinPercentage(1e-6));
    assertThat(word(serialLines.getLast(), 2))
        .isCloseTo(word(serialLines.getFirst(), 2), withinPercentage(1e-13));
    assertThat(word(serialLines.getLast(), 8)).isBetween(10.0, 11.0);
  }

  @Test
  void theWaveTravelsAtTheRootOfGravityTimesDepth() {
    double[] east = Arrays.copyOfRange(line("h", 2, "y", 24), 30, 96);
    int crest =
        IntStream.range(0, east.length).boxed().max(comparingDouble(i -> east[i])).orElseThrow();
    double kilometres = Math.sqrt(9.81 * 10) * 100 * 30 / 1000;
    assertThat((double) crest)
        .isBetween(kilometres, kilometres + 6); // it starts at the hump's edge
  }

  @Test
  void waterRunsAlongTheWallsButNotThroughThem() {
    assertThat(line("u", 3, "x_face", 0)).hasSize(64).containsOnly(0);
    assertThat(Arrays.stream(line("u", 3, "y", 0)).max().orElseThrow()).isGreaterThan(0.05);
  }

  @Test
  void thePictureHasEveryCellFromBlueToRed() throws Exception {
    Path picture = serial.resolve("water.svg");
    var parsed = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(picture.toFile());
    assertThat(parsed.getElementsByTagName("rect").getLength()).isEqualTo(96 * 64);
    assertThat(Files.readString(picture)).contains("#0000ff").containsPattern("#ff0[01]0[01]");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 6})
  void anyNumberOfRanksGivesTheSameBits(int ranks) throws IOException {
    assertThat(run(ranks, STEPS, folder)).isEqualTo(serialLines);
    assertSameFiles();
  }

  @Test
  void aRunCheckpointedOnFourRanksGoesOnWithThree() throws IOException {
    assertThat(run(4, 73, folder)).isEqualTo(serialLines.subList(0, 2));
    assertThat(run(3, STEPS, folder)).isEqualTo(serialLines.subList(2, 4));
    assertSameFiles();
  }

  @Test
  void aRunThatMissesItsCheckpointKeepsTheEarlierRecords() throws IOException {
    run(2, STEPS, folder);
    Files.move(folder.resolve("checkpoint.nc"), folder.resolve("renamed.nc"));
    Path kept = folder.resolve("water.superseded-1.nc");
    assertThat(outcome(2, 10, folder).err().lines())
        .singleElement()
        .asString()
        .contains("water.nc", "4 records of times 0.0 to 4500.0 are kept in " + kept);
    assertThat(kept).hasSameBinaryContentAs(serial.resolve("water.nc"));
  }

  @Test
  @Tag("slow")
  void aRunCheckpointedOnThreadsGoesOnUnderMpi() throws IOException {
    Gcl.assumeInstalled("mpirun");
    run(4, 100, folder);
    Outcome outcome =
        Gcl.with("run", "-n3", "--transport=mpi", SOURCE, STEPS + "", folder + "").run();
    assertThat(outcome.out().lines()).as(outcome.err()).endsWith(serialLines.getLast());
    assertSameFiles();
  }

  private void assertSameFiles() throws IOException {
    for (String name : List.of("water.nc", "checkpoint.nc", "water.svg")) {
      assertThat(Files.mismatch(folder.resolve(name), serial.resolve(name))).as(name).isEqualTo(-1);
    }
  }

  private static List<String> run(int ranks, int steps, Path in) {
    return outcome(ranks, steps, in).out().lines().toList();
  }

  private static Outcome outcome(int ranks, int steps, Path in) {
    String[] words = {
      "-n" + ranks, "--class-path", classes + "", "ShallowWater", steps + "", in + ""
    };
    Outcome outcome = Gcl.inThisJvm(new RunCommand(), words);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome;
  }

  private static double[] line(String name, int record, String dimension, int index) {
    var values = new AtomicReference<double[]>();
    World.run(
        1,
        comm -> {
          try (NetcdfReader output = NetcdfReader.open(comm, serial.resolve("water.nc"))) {
            values.set(output.variable(name).at("time", record).at(dimension, index).values());
          }
        });
    return values.get();
  }

  private static double word(String line, int place) {
    return Double.parseDouble(line.split(" ", -1)[place]);
  }
}
