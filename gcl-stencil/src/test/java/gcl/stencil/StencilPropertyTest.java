package gcl.stencil;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.stencil.internal.cpu.Thresholds;
import gcl.stencil.internal.cpu.VectorApi;
import gcl.stencil.random.Programs;
import gcl.stencil.random.Scenario;
import gcl.stencil.random.Scenario.Kind;
import gcl.stencil.random.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random bodies give the bits of the plain loop. A failure prints its seed, fields and source. */
@Tag("long")
class StencilPropertyTest {
  private static final boolean FULL = Boolean.getBoolean("tests.full");
  private static final int SCALE = FULL ? 8 : 1;
  private static final long FIRST_SEED = Long.getLong("tests.seed", 0);

  @TempDir Path classes;

  @Test
  void runEqualsAnExchangeAndThePlainLoop() throws IOException {
    List<String> said = check(scenarios(Kind.RUN, 200 * SCALE), Trial::run);
    assertReached(
        said,
        "code: scalar code",
        "128-bit vectors",
        "256-bit vectors",
        "512-bit vectors",
        "vectors, with scalar code for",
        "threads: [23]",
        "with corners",
        "sweeping");
  }

  @Test
  void runOnABoxEqualsThePlainLoopAndTouchesNothingElse() throws IOException {
    check(scenarios(Kind.BOX, 30 * SCALE), Trial::run);
  }

  @Test
  void reductionsAreExact() throws IOException {
    List<String> said = check(scenarios(Kind.REDUCTION, 50 * SCALE), Trial::run);
    assertReached(said, "-bit vectors", "threads: [23]");
  }

  @Test
  void sequencesEqualTheirSingleSteps() throws IOException {
    List<Scenario> scenarios = scenarios(Kind.SEQUENCE, 120 * SCALE);
    assertThat(scenarios.stream().mapToInt(Scenario::bodies).sum()).isGreaterThanOrEqualTo(220);
    List<String> said = check(scenarios, Trial::run);
    assertReached(
        said,
        "in one pass over memory, counting repeats: [2-9]",
        "deep halos: one exchange for [2-9]",
        "in later repeats");
  }

  @ParameterizedTest
  @EnumSource(names = {"RUN", "REDUCTION", "SEQUENCE"})
  void theCheckingModeChangesNoBitAndFindsNoFault(Kind kind) throws IOException {
    System.setProperty("gcl.checking", "on");
    try {
      check(scenarios(kind, (kind == Kind.SEQUENCE ? 25 : 10) * SCALE), Trial::run);
    } finally {
      System.clearProperty("gcl.checking");
    }
  }

  /** In the other tests the Vector API mostly runs its Java fallback, and not the instructions. */
  @Test
  @Tag("slow")
  void theInstructionsThatTheJitChoosesGiveTheSameBits() throws IOException {
    List<Scenario> scenarios =
        LongStream.iterate(FIRST_SEED, seed -> seed + 1)
            .mapToObj(seed -> new Scenario(seed % 4 == 0 ? Kind.REDUCTION : Kind.RUN, seed))
            .filter(scenario -> scenario.ranks() == 1 && scenario.rowLength() > 16)
            .limit(FULL ? 100 : 5)
            .toList();
    List<String> said =
        check(scenarios, (scenario, programs) -> Trial.run(scenario, programs, Thresholds.DEFAULT));
    assertThat(said)
        .anyMatch(
            text ->
                text.contains(VectorApi.bits() + "-bit vectors")
                    && !text.contains("until the JIT"));
  }

  /** Asserts that each pattern is found in the descriptions of several scenarios. */
  private static void assertReached(List<String> descriptions, String... patterns) {
    for (String pattern : patterns) {
      assertThat(descriptions.stream().filter(Pattern.compile(pattern).asPredicate()).count())
          .as("the scenarios that reach \"%s\"", pattern)
          .isGreaterThanOrEqualTo(3L * SCALE);
    }
  }

  private static List<Scenario> scenarios(Kind kind, int count) {
    return LongStream.range(FIRST_SEED, FIRST_SEED + count)
        .mapToObj(seed -> new Scenario(kind, seed))
        .toList();
  }

  /** Returns what {@code describe()} said in each scenario. */
  private List<String> check(List<Scenario> scenarios, BiFunction<Scenario, Programs, String> trial)
      throws IOException {
    try (Programs programs = new Programs(scenarios, classes)) {
      return scenarios.stream().map(scenario -> trial.apply(scenario, programs)).toList();
    }
  }
}
