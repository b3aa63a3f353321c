package gcl.launch.start;

import gcl.internal.settings.Profile;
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

  /** Returns the launcher that {@link #VARIABLE} or the profile names, or else {@code mpirun}. */
  public static Launcher find() {
    Launcher launcher = Site.of(Profile.load()).launcher();
    launcher.requireInstalled();
    return launcher;
  }

  /** Returns the command that starts so many processes, which all run {@code each}. */
  public ShellCommand command(int processes, List<String> each) {
    List<String> start = List.of(program, "-n", Integer.toString(processes));
    return new ShellCommand(environment, start).followedBy(arguments).followedBy(each);
  }

  void requireInstalled() {
    if (SearchPath.find(program).isEmpty()) {
      throw new IllegalArgumentException(
          ("an MPI transport needs a launcher, but there is no program \"%s\"; install Open MPI or"
                  + " MPICH, name your launcher in %s or a profile, or use --transport=threads")
              .formatted(program, VARIABLE));
    }
  }
}
