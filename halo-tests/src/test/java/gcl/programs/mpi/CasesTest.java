package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import gcl.PortableCases.Case;
import gcl.internal.os.FreeMemory;
import gcl.programs.Gcl.Outcome;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class CasesTest {
  static List<Mpi> mpis() {
    return Mpi.OPEN_MPI.orAll();
  }

  @ParameterizedTest
  @MethodSource("mpis")
  void hardCasesPass(Mpi mpi) {
    expect(mpi, "quick", Cases.QUICK);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource
  void lengthsPassTwoGibibytes(Mpi mpi) {
    assumeTrue(FreeMemory.bytes() > 14L << 30, "this needs 14 GiB of memory");
    expect(mpi, "huge", Cases.HUGE);
  }

  private static void expect(Mpi mpi, String kind, List<Case> cases) {
    Outcome outcome =
        mpi.launch(2, Cases.class.getName(), kind)
            .env("GCL_SHARED_MEMORY", kind.equals("huge") ? "off" : "on")
            .run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    assertThat(outcome.out().lines())
        .containsAll(cases.stream().map(each -> Cases.passed(each, mpi.transport)).toList());
  }
}
