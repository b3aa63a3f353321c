package gcl.programs.check;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Staggered fields and boundaries on threads, checked bit by bit against a serial definition. */
@Tag("long")
class WallPropertyTest {
  /** For each of six rank counts. */
  private static final int CASES = Boolean.getBoolean("tests.full") ? 600 : 120;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 6, 8})
  void theContractHolds(int ranks) {
    List<Check> checks =
        Stream.concat(LinearWallChecks.ALL.stream(), WallChecks.ALL.stream()).toList();
    World.run(
        ranks,
        comm -> {
          for (Check check : checks) {
            var run = new CheckRun(ranks, CASES);
            check.body().accept(comm, run);
            assertThat(run.failure()).as(check.name()).isEmpty();
          }
        });
  }
}
