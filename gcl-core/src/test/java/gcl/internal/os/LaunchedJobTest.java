package gcl.internal.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchedJobTest {
  private static final String STEP = "SLURM_STEP_ID=0 SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2";

  @ParameterizedTest
  @CsvSource({
    "OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=5 PMIX_RANK=3, 3, 5",
    "PMI_RANK=0 PMI_SIZE=1, 0, 1",
    STEP + ", 1, 2",
    STEP + " PMIX_RANK=1, 1, 2",
    STEP + " SLURM_PTY_PORT=1, 1, 2",
    STEP + " OMPI_COMM_WORLD_RANK=7 OMPI_COMM_WORLD_SIZE=8, 7, 8",
    "ALPS_APP_PE=6, 6, 0"
  })
  void launchersAreRecognised(String variables, int rank, int size) {
    assertThat(LaunchedJob.in(parse(variables), /* isTyped= */ false))
        .contains(new LaunchedJob(rank, size));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HOME=/",
        "PMI_RANK=many",
        "SLURM_JOB_ID=9 SLURM_NTASKS=4 SLURM_PROCID=0",
        "SLURM_STEP_ID=4294967290 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1",
        "SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 SLURM_PTY_PORT=1 PMIX_RANK=0"
      })
  void shellsAndBatchScriptsAreNoJobs(String variables) {
    assertThat(LaunchedJob.in(parse(variables), /* isTyped= */ false)).isEmpty();
  }

  @Test
  void aShellOfSeveralTasksIsNoJobButItsMpiexecStartsOne() {
    String shell =
        "SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1 PMI_RANK=0";
    assertThat(LaunchedJob.in(parse(shell + " PMI_SIZE=4"), /* isTyped= */ true)).isEmpty();
    assertThat(LaunchedJob.in(parse(shell + " PMI_SIZE=2 MPI_LOCALRANKID=0"), /* isTyped= */ true))
        .contains(new LaunchedJob(0, 2));
  }

  private static Map<String, String> parse(String variables) {
    return Arrays.stream(variables.split(" "))
        .map(pair -> pair.split("="))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }
}
