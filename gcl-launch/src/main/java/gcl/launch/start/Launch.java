package gcl.launch.start;

import java.util.ArrayList;
import java.util.List;

/** A job that is yet to start: a launcher runs {@code ranks} copies of one process. */
public record Launch(Launcher launcher, int ranks, JavaProcess process) {
  /** Refuses arguments that would not reach the ranks as typed. */
  public Launch {
    if (process.arguments().contains(":")) {
      throw new IllegalArgumentException(
          "%s would take the argument \":\" as the start of another program; leave it out"
              .formatted(launcher.program()));
    }
  }

  /** Returns the command that starts the job. */
  public ShellCommand command() {
    var words = new ArrayList<>(List.of(launcher.program(), "-n", Integer.toString(ranks)));
    words.addAll(launcher.arguments());
    words.addAll(process.command().words());
    return new ShellCommand(launcher.environment(), List.copyOf(words));
  }
}
