package gcl.internal.os;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The job of which a launcher such as {@code mpirun} or {@code srun} has made this process a rank,
 * as far as the environment tells before MPI starts.
 *
 * @param size the number of ranks, or 0 under a launcher that tells only MPI, as aprun does
 */
public record LaunchedJob(int rank, int size) {
  private record Variables(String rank, String size) {}

  /** A launcher that runs inside a Slurm step inherits the step's variables, so it comes first. */
  private static final List<Variables> LAUNCHERS =
      List.of(
          new Variables("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
          new Variables("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"),
          new Variables("PMI_RANK", "PMI_SIZE"));

  private static final List<String> RANK_ALONE =
      List.of("PMIX_RANK", "ALPS_APP_PE", "PALS_RANKID", "PMI_ID");

  /** Returns the job, or empty in a plain shell, an {@code salloc} shell or a batch script. */
  public static Optional<LaunchedJob> detect() {
    return in(System.getenv());
  }

  static Optional<LaunchedJob> in(Map<String, String> environment) {
    for (Variables launcher : LAUNCHERS) {
      int rank = number(environment, launcher.rank());
      if (rank >= 0 && !isSlurmShell(environment, number(environment, launcher.size()))) {
        int size = Math.max(0, number(environment, launcher.size()));
        return Optional.of(new LaunchedJob(rank, size));
      }
    }
    // A batch script has SLURM_PROCID too, but no step. The step of salloc's shell has a number
    // just below 2^32, which is no int.
    int tasks = number(environment, "SLURM_STEP_NUM_TASKS");
    int task = number(environment, "SLURM_PROCID");
    if (isSlurmShell(environment, tasks)) {
      return Optional.empty();
    }
    if (tasks > 0 && task >= 0 && number(environment, "SLURM_STEP_ID") >= 0) {
      return Optional.of(new LaunchedJob(task, tasks));
    }
    return RANK_ALONE.stream()
        .map(variable -> number(environment, variable))
        .filter(rank -> rank >= 0)
        .findFirst()
        .map(rank -> new LaunchedJob(rank, 0));
  }

  /** Recognises {@code srun --pty bash}, from which users start jobs as from any shell. */
  private static boolean isSlurmShell(Map<String, String> environment, int size) {
    return size == 1
        && environment.containsKey("SLURM_PTY_PORT")
        && !environment.containsKey("OMPI_COMM_WORLD_RANK");
  }

  private static int number(Map<String, String> environment, String variable) {
    String text = environment.getOrDefault(variable, "");
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
  }
}
