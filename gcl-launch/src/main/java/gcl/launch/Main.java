package gcl.launch;

import gcl.internal.os.LaunchedJob;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.start.Launched;
import java.util.List;
import java.util.Optional;

/** The {@code gcl} command. */
public final class Main {
  private static final List<String> HELP = List.of("help", "--help", "-h");

  /** Set by {@code bin/gcl} in a large job, which only a rank that has joined it can end. */
  private static final String STALE = "gcl.stale";

  private Main() {}

  /** Runs the command that {@code args} name, and exits with its status. */
  public static void main(String[] args) {
    ExitStatus status = run(Commands.installed().all(), Launched.arguments(List.of(args)));
    if (status != ExitStatus.SUCCESS) { // after a success, a user's own threads may finish
      System.exit(Launched.codeToExitWith(status.code()));
    }
  }

  /** Runs one of {@code commands}. The flags of settings become this JVM's system properties. */
  public static ExitStatus run(List<Command> commands, List<String> words) {
    try {
      return dispatch(new Commands(commands), words);
    } catch (RuntimeException | Error e) {
      return ExitStatus.of(StartupFailure.report(e));
    }
  }

  private static ExitStatus dispatch(Commands commands, List<String> words) {
    if (Boolean.getBoolean(STALE)) {
      throw new IllegalArgumentException(
          "the jars are older than the sources; run bin/gcl --version once, then start the job again");
    }
    if (words.equals(List.of("--version"))) {
      return print(Help.version());
    }
    if (asksForHelp(commands, words)) {
      return print(help(commands, words.stream().filter(word -> !HELP.contains(word)).toList()));
    }
    CommandLine line = CommandLine.parse(commands, words);
    Optional<String> answer = line.answer();
    if (answer.isPresent()) {
      return print(answer.get());
    }
    Invocation invocation = line.invocation();
    List<String> ignored = invocation.profile().ignored();
    if (!ignored.isEmpty() && isRoot()) {
      System.err.printf(
          "gcl: nothing is compiled, so these settings of %s are not used: %s%n",
          invocation.profile().file().orElseThrow(), String.join(", ", ignored));
    }
    return line.command().run(invocation);
  }

  /** A command's own {@code --help} is one of its flags, and is not looked for here. */
  private static boolean asksForHelp(Commands commands, List<String> words) {
    boolean ofFamily = words.size() == 2 && !commands.family(words.getFirst()).isEmpty();
    return !words.isEmpty() && HELP.contains(ofFamily ? words.getLast() : words.getFirst());
  }

  private static String help(Commands commands, List<String> topic) {
    if (topic.isEmpty()) {
      return Help.overview(commands.all());
    }
    List<Command> family = commands.family(topic.getFirst());
    return topic.size() == 1 && !family.isEmpty()
        ? Help.overview(family)
        : Help.of(commands.select(topic));
  }

  private static ExitStatus print(String text) {
    if (isRoot()) {
      System.out.println(text);
    }
    return ExitStatus.SUCCESS;
  }

  private static boolean isRoot() {
    return LaunchedJob.detect().map(job -> job.rank() == 0).orElse(true);
  }
}
