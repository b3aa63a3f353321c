package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.programs.Gcl.Outcome;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks that disagree, threads that race, and what the checking mode catches. */
class MistakesTest {
  @ParameterizedTest
  @CsvSource({"order,MPICH,on", "leak,OPEN_MPI,off"})
  @Tag("slow")
  void eachIsNamedOnThreadsAndOnMpi(String last, Mpi quick, String sharedMemory) {
    Map<String, String> settings = Map.of("shared-memory", sharedMemory);
    expect(last, Aftermath.onThreads(() -> Mistakes.main(new String[] {last}), settings));
    for (Mpi mpi : quick.orAll()) {
      expect(last, Aftermath.onMpi(mpi, 2, Mistakes.class, last, settings));
    }
  }

  private static void expect(String last, Outcome outcome) {
    assertThat(outcome.out()).as("%s", outcome).contains(Mistakes.SURVIVED);
    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.err())
        .containsOnlyOnce("gcl: ")
        .containsPattern(
            last.equals("order")
                ? "rank \\d calls exchange\\(\\) of \"([uv])\".*, but rank \\d calls exchange\\(\\) of \"(?!\\1)"
                : "rank 1 never closed a window from Mistakes.java:\\d+");
  }
}
