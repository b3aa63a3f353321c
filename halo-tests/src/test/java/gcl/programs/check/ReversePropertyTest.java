package gcl.programs.check;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reverse and index-list exchanges on threads, checked bit by bit against a serial reference. */
@Tag("long")
class ReversePropertyTest {
  /** A quarter of these are run. */
  private static final int CASES = Boolean.getBoolean("tests.full") ? 1200 : 200;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 6})
  void randomBoxesAreCombinedInOrder(int ranks) {
    run(ranks, ReverseChecks::random);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void randomMeshesAreExactBothWays(int ranks) {
    run(ranks, MeshChecks::random);
  }

  private static void run(int ranks, BiConsumer<Communicator, CheckRun> check) {
    World.run(
        ranks,
        comm -> {
          var run = new CheckRun(ranks, CASES);
          check.accept(comm, run);
          assertThat(run.failure()).isEmpty();
        });
  }
}
