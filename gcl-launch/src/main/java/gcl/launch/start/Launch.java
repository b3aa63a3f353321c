package gcl.launch.start;

import gcl.internal.os.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A job that is yet to start: a launcher runs copies of one process, or that runs alone.
 *
 * @param modules those to load first
 * @param environment variables for every process
 * @param wrapper the words in front of each process's own
 */
public record Launch(
    List<String> modules,
    Map<String, String> environment,
    Optional<Launcher> launcher,
    int processes,
    List<String> wrapper,
    JavaProcess process) {

  /** Defines {@code module} in a shell that has not inherited it. */
  public static final String FIND_MODULES = "type module >/dev/null 2>&1 || . /etc/profile";

  /** Returns the command that starts the job. */
  public ShellCommand command() {
    ShellCommand bare = afterModules();
    if (modules.isEmpty()) {
      return bare;
    }
    // "module" is a function of the shell. The job's words are its arguments, and are never read.
    String script = "%s; %s || exit 3; exec \"$@\"".formatted(FIND_MODULES, loadModules());
    return ShellCommand.of("bash", "-c", script, "gcl")
        .followedBy(bare.words())
        .with(bare.environment());
  }

  /** Returns the shell's command that loads the modules. */
  public ShellCommand loadModules() {
    return ShellCommand.of("module", "load").followedBy(modules);
  }

  /** Returns the command that starts the job in a shell that has loaded the modules. */
  public ShellCommand afterModules() {
    List<String> java = process.command().words();
    // Open MPI takes any word of a program called java that has "cp" in it for -cp, and changes the
    // next.
    boolean hidesJava =
        launcher.isPresent()
            && wrapper.isEmpty()
            && java.stream().anyMatch(word -> word.contains("cp") || word.contains("classpath"));
    var each = new ShellCommand(Map.of(), hidesJava ? List.of("env") : wrapper).followedBy(java);
    return launcher
        .map(with -> with.command(processes, each.words()))
        .orElse(each)
        .with(environment);
  }

  /** Runs the job to its end, and returns its exit status. */
  public int run() {
    if (modules.isEmpty()) { // a module may bring any of these
      launcher.ifPresent(Launcher::requireInstalled);
      wrapper.stream().limit(1).forEach(program -> require(program, "WRAPPER"));
      require(process.java().toString(), "JDK");
    }
    int code = command().with(Launched.WHILE_WATCHED).run();
    if (code == Launched.WRONG_RESULT_VIA_LAUNCHER) {
      return Failure.WRONG_RESULT;
    }
    if (code == 1) {
      System.err.printf(
          "gcl: %s failed with status 1; --dry-run prints its command%n",
          afterModules().words().getFirst());
      return Failure.WHILE_RUNNING;
    }
    return code;
  }

  private void require(String program, String key) {
    if (afterModules().find(program).isEmpty()) {
      throw new IllegalArgumentException(
          "there is no program %s; correct the profile's %s".formatted(program, key));
    }
  }
}
