package gcl.launch.start;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The program that starts a job's processes, such as {@code mpirun}.
 *
 * @param arguments those that follow the number of ranks
 * @param environment variables that the launcher needs
 */
public record Launcher(String program, List<String> arguments, Map<String, String> environment) {
  /** The environment variable that names the launcher. */
  public static final String VARIABLE = "GCL_LAUNCHER";

  /** Returns the launcher that {@link #VARIABLE} names, or else {@code mpirun}. */
  public static Launcher find() {
    String named = System.getenv().getOrDefault(VARIABLE, "");
    String program = named.isBlank() ? "mpirun" : named;
    if (!installed(program)) {
      throw new IllegalArgumentException(
          ("an MPI transport needs a launcher, but there is no program \"%s\"; install Open MPI or"
                  + " MPICH, name your launcher in %s, or use --transport=threads")
              .formatted(program, VARIABLE));
    }
    var environment = permissions(System.getProperty("user.name").equals("root"));
    environment.keySet().removeAll(System.getenv().keySet()); // the user's own choice stands
    return new Launcher(program, List.of(), environment);
  }

  /**
   * Lets Open MPI start more ranks than there are cores, as threads and MPICH do. Variables serve
   * better than its flags, which other launchers would refuse.
   */
  static Map<String, String> permissions(boolean root) {
    var variables = new HashMap<String, String>();
    variables.put("OMPI_MCA_rmaps_base_oversubscribe", "1"); // Open MPI 4
    variables.put("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"); // Open MPI 5
    if (root) {
      variables.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
      variables.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    }
    return variables;
  }

  private static boolean installed(String program) {
    String path = program.contains("/") ? "" : System.getenv().getOrDefault("PATH", "");
    return Arrays.stream(path.split(File.pathSeparator, -1))
        .map(folder -> Path.of(folder).resolve(program))
        .anyMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file));
  }
}
