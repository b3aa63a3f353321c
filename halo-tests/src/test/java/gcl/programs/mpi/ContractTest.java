package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code gcl check}, the suite that threads pass too, on each MPI. */
class ContractTest {
  private static final List<Integer> RANKS = Mpi.FULL ? List.of(1, 2, 3, 4, 5) : List.of(1, 2, 3);
  private static final long SEED = 3;

  /**
   * In the quick suite shared memory alternates along both axes, so every two values of different
   * axes still meet.
   */
  static List<Arguments> configurations() {
    List<Arguments> chosen = new ArrayList<>();
    int phase = new Random(SEED).nextInt(2);
    for (int ranks : RANKS) {
      int turn = phase + ranks;
      for (Mpi mpi : Mpi.values()) {
        boolean shared = turn++ % 2 == 0;
        chosen.add(Arguments.of(mpi, ranks, shared));
        if (Mpi.FULL) {
          chosen.add(Arguments.of(mpi, ranks, !shared));
        }
      }
    }
    return chosen;
  }

  @ParameterizedTest(name = "{0}, {1} ranks, shared memory {2}")
  @MethodSource("configurations")
  void everyCheckPasses(Mpi mpi, int ranks, boolean shared) {
    Outcome outcome =
        mpi.gcl("check", "-n", Integer.toString(ranks), "--cases=" + (Mpi.FULL ? 6 : 2))
            .env("GCL_SHARED_MEMORY", shared ? "on" : "off")
            .env("GCL_JAVA_FLAGS", String.join(" ", Mpi.flagsFor(ranks)))
            .run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out())
        .containsPattern("Checking " + ranks + " ranks? on " + mpi.transport + ",")
        .containsPattern("\\b([1-9]\\d*) of \\1 checks passed");
  }
}
