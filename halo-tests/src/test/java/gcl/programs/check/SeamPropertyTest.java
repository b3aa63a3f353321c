package gcl.programs.check;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Folds, poles and joined tiles on threads, checked against each point's place in space. */
@Tag("long")
class SeamPropertyTest {
  /** For each of six rank counts. */
  private static final int CASES = Boolean.getBoolean("tests.full") ? 800 : 48;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5, 6, 12})
  void theContractHolds(int ranks) {
    World.run(
        ranks,
        comm -> {
          for (Check check : SeamChecks.ALL) {
            var run = new CheckRun(ranks, CASES);
            check.body().accept(comm, run);
            assertThat(run.failure()).as(check.name()).isEmpty();
          }
        });
  }
}
