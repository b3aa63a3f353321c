package gcl.launch.start;

import gcl.internal.settings.MpiFamily;
import gcl.internal.settings.Profile;
import gcl.internal.settings.Settings;
import java.util.List;
import java.util.Map;

/**
 * The program that starts a job's processes, such as {@code mpirun}.
 *
 * @param arguments those that follow the number of ranks
 * @param environment variables that the launcher needs
 * @param slots how many ranks it starts without being told to oversubscribe
 * @param oversubscribing the variables that tell it so. Open MPI 5 then binds no rank at all.
 */
public record Launcher(
    String program,
    LauncherKind kind,
    List<String> arguments,
    Map<String, String> environment,
    int slots,
    Map<String, String> oversubscribing) {
  /** The environment variable that names the launcher. */
  public static final String VARIABLE = "GCL_LAUNCHER";

  /** Returns the launcher that {@link #VARIABLE} or the profile names, or else {@code mpirun}. */
  public static Launcher find() {
    Launcher launcher = Site.of(Profile.load(), System.getenv(), Settings.DEFAULTS).launcher();
    launcher.requireInstalled();
    return launcher;
  }

  /** Returns the command that starts so many processes, which all run {@code each}. */
  public ShellCommand command(int processes, List<String> each) {
    List<String> start = List.of(program, "-n", Integer.toString(processes));
    return new ShellCommand(processes > slots ? oversubscribing : Map.of(), start)
        .with(environment)
        .followedBy(arguments)
        .followedBy(each);
  }

  void requireInstalled() {
    if (SearchPath.find(program).isEmpty()) {
      throw new IllegalArgumentException(
          ("an MPI transport needs a launcher, but there is no program \"%s\"; install Open MPI or"
                  + " MPICH, name your launcher in %s or a profile, or use --transport=threads")
              .formatted(program, VARIABLE));
    }
    requireKind();
  }

  /** Throws if the program is here, and plainly of another kind than the profile says. */
  public void requireKind() {
    LauncherKind found = SearchPath.find(program).map(_ -> LauncherKind.of(program)).orElse(kind);
    if (found != kind && found.family() != MpiFamily.UNKNOWN && kind != LauncherKind.OTHER) {
      throw new IllegalArgumentException(
          "LAUNCHER_KIND is %s, but the kind of %s is %s; set MPI_ROOT or load a module for the MPI that you mean, or correct LAUNCHER_KIND"
              .formatted(kind, SearchPath.find(program).orElseThrow(), found));
    }
  }
}
