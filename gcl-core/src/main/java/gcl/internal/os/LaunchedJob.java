package gcl.internal.os;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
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

  /** What the launchers of MPIs set, and Slurm does not. */
  private static final List<String> OF_MPIRUN =
      List.of("OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "MPI_LOCALRANKID");

  private static final List<String> RANK_ALONE =
      List.of("PMIX_RANK", "ALPS_APP_PE", "PALS_RANKID", "PMI_ID");

  /** Returns the job, or empty in a plain shell, an {@code salloc} shell or a batch script. */
  public static Optional<LaunchedJob> detect() {
    Map<String, String> environment = System.getenv();
    return in(environment, environment.containsKey("SLURM_PTY_PORT") && isTypedAtAShell());
  }

  static Optional<LaunchedJob> in(Map<String, String> environment, boolean isTyped) {
    if (isSlurmShell(environment, isTyped)) {
      return Optional.empty();
    }

    for (Variables launcher : LAUNCHERS) {
      int rank = number(environment, launcher.rank());
      if (rank >= 0) {
        int size = Math.max(0, number(environment, launcher.size()));
        return Optional.of(new LaunchedJob(rank, size));
      }
    }
    // A batch script has SLURM_PROCID too, but no step. The step of salloc's shell has a number
    // just below 2^32, which is no int.
    int tasks = number(environment, "SLURM_STEP_NUM_TASKS");
    int task = number(environment, "SLURM_PROCID");

    if (tasks > 0 && task >= 0 && number(environment, "SLURM_STEP_ID") >= 0) {
      return Optional.of(new LaunchedJob(task, tasks));
    }
    return RANK_ALONE.stream()
        .map(variable -> number(environment, variable))
        .filter(rank -> rank >= 0)
        .findFirst()
        .map(rank -> new LaunchedJob(rank, 0));
  }

  /**
   * Recognises {@code srun --pty bash}, from which users start jobs as from any shell. Those jobs
   * inherit its variables, but their ranks are not typed at the shell.
   */
  private static boolean isSlurmShell(Map<String, String> environment, boolean isTyped) {
    return environment.containsKey("SLURM_PTY_PORT")
        && (isTyped || number(environment, "SLURM_STEP_NUM_TASKS") == 1)
        && OF_MPIRUN.stream().noneMatch(environment::containsKey);
  }

  /** An interactive shell gives each command a process group of its own, on its terminal. */
  private static boolean isTypedAtAShell() {
    try {
      String stat = Files.readString(Path.of("/proc/self/stat"), StandardCharsets.ISO_8859_1);
      String[] afterName = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      String group = afterName[2];
      String session = afterName[3];
      String terminal = afterName[4];
      return !terminal.equals("0") && !group.equals(session);
    } catch (IOException _) {
      return false;
    }
  }

  private static int number(Map<String, String> environment, String variable) {
    String text = environment.getOrDefault(variable, "");
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
  }
}
