package gcl.programs.check;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Masked, rebalanced, sparse and coupled grids on threads, against dense runs and coordinates. */
@Tag("long")
class MaskPropertyTest {
  private static final int CASES =
      Integer.getInteger("tests.cases", Boolean.getBoolean("tests.full") ? 400 : 32);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 11})
  void theBitsAreThoseOfADenseRun(int ranks) {
    World.run(
        ranks,
        comm -> {
          for (Check check :
              Stream.of(MaskChecks.ALL, SparseChecks.ALL, PlanarChecks.ALL, CouplingChecks.ALL)
                  .flatMap(List::stream)
                  .toList()) {
            var run = new CheckRun(ranks, CASES);
            check.body().accept(comm, run);
            assertThat(run.failure()).as(check.name()).isEmpty();
          }
        });
  }
}
