package gcl.programs.bench.solver;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.bench.halo.SeamsCommand;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SolverBenchmarksTest {
  private static final String FIGURES = "( +[0-9]+\\.[0-9]+){4} to ";

  @Test
  @Tag("slow")
  void oneRankWithAllCoresIsTimedBesideARankForEach() {
    Gcl.Outcome outcome = Gcl.with("bench", "cores", "--cells=16", "--steps=2", "--rounds=1").run();
    assertThat(outcome.out())
        .as("%s", outcome)
        .contains("2 ranks")
        .containsPattern("sequence +\\d");
  }

  @Test
  void sumsAreTimed(@TempDir Path folder) {
    Path json = folder.resolve("sum.json");
    Outcome outcome = Gcl.inThisJvm(new SumCommand(), "--cells=9", "--rounds=1", "--json=" + json);
    assertThat(outcome.out()).as(outcome.err()).containsPattern("dot wide" + FIGURES);
    assertThat(json).content().contains("\"sum gaussian\"", "\"plain_us\"", "\"ratio\"");
    assertThat(Gcl.inThisJvm(new SumCommand(), "--cells=2000").err()).contains("at most 1024");
  }

  @Test
  @Tag("slow")
  void seamsAreTimed() {
    Outcome outcome = Gcl.inThisJvm(new SeamsCommand(), "--cells=6", "--rounds=1");
    assertThat(outcome.out())
        .as(outcome.err())
        .containsPattern("cubed sphere, vectors" + FIGURES)
        .contains("1,000,000 ranks");
  }

  @Test
  void aWeightedSplitAgreesWithAnEvenOne() {
    Outcome outcome = Gcl.inThisJvm(new BalanceCommand(), "--cells=9", "--rounds=1");
    assertThat(outcome.out()).as(outcome.err()).containsPattern("step" + FIGURES);
  }

  @Test
  @Tag("slow")
  void theSparseSolverAgreesWithC() {
    Gcl.assumeInstalled("mpicc");
    Outcome outcome = Gcl.inThisJvm(new SparseCommand(), "--cells=11", "--rounds=2");
    assertThat(outcome.out()).as(outcome.err()).containsPattern("set-up" + FIGURES);
  }

  /** The command fails unless both reach the same bits. */
  @Test
  void heatAgreesWithC() {
    Gcl.assumeInstalled("mpicc");
    Gcl.assumeInstalled("mpirun");
    Outcome outcome = Gcl.inThisJvm(new HeatCommand(), "--cells=11", "--steps=5", "--rounds=1");
    assertThat(outcome.status()).as(outcome.err()).isZero();
    assertThat(outcome.out())
        .containsPattern("heat" + FIGURES)
        .containsPattern("heat, stencil" + FIGURES)
        .containsPattern("heat, sequence" + FIGURES);
  }
}
