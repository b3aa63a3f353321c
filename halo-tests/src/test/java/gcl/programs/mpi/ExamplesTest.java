package gcl.programs.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.assertj.core.data.Offset.offset;

import gcl.programs.Examples;
import gcl.programs.Gcl.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On one rank the examples give the known answers, and on any others the very same text. */
class ExamplesTest {
  private static final String HEAT = "Heat3D";
  private static final String S = "Multigrid S";
  private static final String W = "Multigrid W";
  private static final Map<String, String> alone = new HashMap<>();

  @TempDir static Path classes;
  private static Examples examples;

  @BeforeAll
  static void compile() throws Exception {
    Examples.compile(classes, "Heat3D", "Multigrid");
    examples = new Examples(classes);
  }

  @Test
  void multigridGivesThePublishedNorms() {
    double[] norms = {2.9337960976e-3, 6.3150017906e-4, 1.7360856792e-4, 0.5307707005734e-4};
    List<String> lines = alone(S).lines().toList();
    assertThat(lines).hasSameSizeAs(norms);
    for (int n = 0; n < norms.length; n++) {
      assertThat(lastNumber(lines.get(n))).isCloseTo(norms[n], withinPercentage(1e-6));
    }
    assertThat(lastNumber(alone(W))).isCloseTo(0.6467329375339e-5, withinPercentage(1e-6));
  }

  @Test
  void multigridNamesItsClasses() {
    assertThatThrownBy(() -> examples.run("Multigrid Z"))
        .rootCause()
        .hasMessageContaining("S, W or A");
  }

  /** The wave is a mode of the stencil too, so the scheme's own error is known exactly. */
  @Test
  void heatFollowsTheAnalyticSolution() {
    Matcher text = Pattern.compile("total heat (\\S+), largest error (\\S+),").matcher(alone(HEAT));
    assertThat(text.find()).as(alone(HEAT)).isTrue();
    double w = 2 * Math.PI / 64;
    double scheme = Math.pow((1 + Math.cos(w) + Math.cos(2 * w) + Math.cos(3 * w)) / 4, 200);
    double analytic = Math.exp(-14 * w * w * 200 / 8);
    assertThat(Double.parseDouble(text.group(1))).isCloseTo(20.0 * 64 * 64 * 64, offset(1e-6));
    assertThat(Double.parseDouble(text.group(2)))
        .isCloseTo(10 * Math.abs(scheme - analytic), offset(1e-12))
        .isLessThan(0.02 * 10 * analytic);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 8})
  @Tag("long")
  void threadsGiveTheSameBits(int ranks) {
    for (String command : commands(ranks == 3)) {
      assertThat(onThreads(ranks, command)).as(command).isEqualTo(alone(command));
    }
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {2, 4, 6})
  void threadsGiveTheSameBitsOnAnyRanks(int ranks) {
    threadsGiveTheSameBits(ranks);
  }

  @Test
  void mpiGivesTheSameBits() {
    expect(Mpi.OPEN_MPI, 3, "on", List.of(HEAT, S));
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource({
    "OPEN_MPI, 1, on",
    "MPICH, 2, off",
    "OPEN_MPI, 3, off",
    "MPICH, 4, on",
    "OPEN_MPI, 8, on"
  })
  void mpiGivesTheSameBitsOnAnyRanks(Mpi mpi, int ranks, String sharedMemory) {
    expect(mpi, ranks, sharedMemory, commands(true));
  }

  private static List<String> commands(boolean withW) {
    return withW || Mpi.FULL ? List.of(HEAT, S, W) : List.of(HEAT, S);
  }

  private static void expect(Mpi mpi, int ranks, String sharedMemory, List<String> commands) {
    var args = new ArrayList<>(List.of(classes.toString()));
    args.addAll(commands);
    Outcome outcome =
        mpi.launch(ranks, Examples.class.getName(), args.toArray(String[]::new))
            .env("GCL_SHARED_MEMORY", sharedMemory)
            .run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out())
        .isEqualTo(String.join("", commands.stream().map(ExamplesTest::alone).toList()));
  }

  private static String alone(String command) {
    return alone.computeIfAbsent(command, _ -> onThreads(1, command));
  }

  private static String onThreads(int ranks, String command) {
    var out = new ByteArrayOutputStream();
    PrintStream real = System.out;
    try {
      System.setProperty("gcl.ranks", Integer.toString(ranks));
      System.setOut(new PrintStream(out, true, UTF_8));
      examples.run(command);
      return out.toString(UTF_8);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(command + " failed", e);
    } finally {
      System.setOut(real);
      System.clearProperty("gcl.ranks");
    }
  }

  private static double lastNumber(String text) {
    return Double.parseDouble(text.substring(text.lastIndexOf(' ')));
  }
}
