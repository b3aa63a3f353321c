package gcl.programs.bench.collectives;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.collectives.CollectivesCommand.TimedOperation;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectivesCommandTest {
  private static Outcome bench(String... flags) {
    return Gcl.inThisJvm(new CollectivesCommand(), flags);
  }

  @Test
  void everyOperationIsTimed(@TempDir Path folder) {
    Path json = folder.resolve("times.json");
    Outcome outcome = bench("-n", "3", "--millis=1", "--c-times=2,4,9", "--json=" + json);
    assertThat(outcome.status()).as(outcome.err()).isZero();
    for (TimedOperation operation : TimedOperation.ALL) {
      assertThat(outcome.out()).containsPattern(operation.name() + " +[0-9]+\\.[0-9]{3}");
    }
    assertThat(json).content().contains("\"c_us\": 2.0", "\"c_us\": 4.0", "\"ratio\"");
  }

  @Test
  void theCPeerIsBuiltAndRun() {
    Gcl.assumeInstalled("mpicc");
    Gcl.assumeInstalled("mpirun");
    Outcome outcome = bench("-n", "1", "--millis=5", "--only=all-reduce-8");
    assertThat(outcome.out())
        .as(outcome.err())
        .containsPattern("all-reduce-8( +[0-9]+\\.[0-9]+){3}");
  }

  @Test
  @Tag("slow")
  void aRoundTripTakesTurnsWithCAtBothThreadLevels() {
    Gcl.assumeInstalled("mpicc");
    Outcome outcome =
        Gcl.with("bench", "latency", "--transport=mpi", "--rounds=2", "--millis=1").run();
    assertThat(outcome.out())
        .as("%s", outcome)
        .containsPattern("MPI_THREAD_SERIALIZED( +[0-9]+\\.[0-9]+){4}")
        .containsPattern("MPI_THREAD_SINGLE( +[0-9]+\\.[0-9]+){4}");
  }

  @Test
  void theCompilerBelongsToTheLauncher() {
    assertThat(CBuilder.compiler("mpiexec.mpich")).isEqualTo("mpicc.mpich");
    assertThat(CBuilder.compiler("/opt/mpirun/bin/mpiexec.hydra"))
        .isEqualTo("/opt/mpirun/bin/mpicc");
    assertThat(CBuilder.compiler("srun")).isEqualTo("mpicc");
  }

  @Test
  void badFlagsAreRefused() {
    assertThat(bench("--c-times=0,1,1").err()).contains("3 times in microseconds");
    assertThat(bench("--only=sort").err()).contains("round-trip-8");
  }
}
