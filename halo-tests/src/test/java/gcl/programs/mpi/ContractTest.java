package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl.Outcome;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code gcl check}, the suite that threads pass too, on each MPI. */
class ContractTest {
  /** The full suite has every MPI on 1 to 5 ranks, with shared memory on and off. */
  static List<Arguments> configurations() {
    if (!Mpi.FULL) {
      return List.of(Arguments.of(Mpi.OPEN_MPI, 3, true), Arguments.of(Mpi.MPICH, 2, false));
    }
    List<Arguments> all = new ArrayList<>();
    for (int ranks = 1; ranks <= 5; ranks++) {
      for (Mpi mpi : Mpi.values()) {
        all.add(Arguments.of(mpi, ranks, true));
        all.add(Arguments.of(mpi, ranks, false));
      }
    }
    return all;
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
