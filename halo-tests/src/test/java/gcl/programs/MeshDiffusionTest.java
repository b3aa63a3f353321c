package gcl.programs;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl.Outcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The example's exact norm, printed to the last bit, depends on every vertex. */
@Tag("long")
class MeshDiffusionTest {
  @Test
  void fiveRanksConserveHeatAndMatchOne() {
    String alone = run("1", "threads");
    assertThat(alone).contains("the heat is 9000.000000").doesNotContain("its peak 100.0");
    assertThat(run("5", "threads")).isEqualTo(alone);
  }

  @Test
  @Tag("slow")
  void threeProcessesMatchOneRank() {
    Gcl.assumeInstalled("mpirun");
    assertThat(run("3", "mpi")).isEqualTo(run("1", "threads"));
  }

  private static String run(String ranks, String transport) {
    Outcome outcome =
        Gcl.with("run", "-n", ranks, "--transport=" + transport, "examples/MeshDiffusion.java")
            .brief()
            .run();
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome.out();
  }
}
