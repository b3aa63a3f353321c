package gcl.launch;

import gcl.error.RankFailedException;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.FlagParser;
import gcl.os.Failure;
import gcl.os.LaunchedJob;
import gcl.settings.Setting;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The {@code gcl} command. */
public final class Main {
  /** A launcher ends all ranks when one fails, so the others give rank 0 time to say why. */
  private static final Duration TIME_TO_SPEAK = Duration.ofSeconds(1);

  private Main() {}

  /** Runs the command that {@code args} name, and exits with its status. */
  public static void main(String[] args) {
    ExitStatus status = run(Commands.installed().all(), List.of(args));
    if (status != ExitStatus.SUCCESS) { // after a success, a user's own threads may finish
      System.exit(status.code());
    }
  }

  /** Runs one of {@code commands}. The flags of settings become this JVM's system properties. */
  public static ExitStatus run(List<Command> commands, List<String> words) {
    try {
      return dispatch(new Commands(commands), words);
    } catch (RuntimeException | Error e) {
      Failure failure = Failure.of(e);
      ExitStatus status = ExitStatus.of(failure.status());
      // Every process of a job has read the same input, and has found the same mistake in it.
      boolean shared = status == ExitStatus.BAD_INPUT && !(e instanceof RankFailedException);
      if (shared && !speaksForJob()) {
        LockSupport.parkNanos(TIME_TO_SPEAK.toNanos());
      } else {
        System.err.println("gcl: " + failure.message());
      }
      return status;
    }
  }

  private static ExitStatus dispatch(Commands commands, List<String> words) {
    if (words.equals(List.of("--version"))) {
      return print(Help.version());
    }
    if (!words.isEmpty() && List.of("--help", "-h", "help").contains(words.getLast())) {
      List<Command> listed = words.size() == 1 ? commands.all() : commands.family(words.getFirst());
      if (words.size() <= 2 && !listed.isEmpty()) {
        return print(Help.overview(listed));
      }
    }
    Command command = commands.select(words);
    Arguments arguments =
        new FlagParser(Stream.concat(command.flags().stream(), CommonFlags.all().stream()).toList())
            .parse(words.subList(Commands.wordsOf(command).size(), words.size()));
    if (arguments.has(CommonFlags.HELP)) {
      return print(Help.of(command));
    }
    if (arguments.has(CommonFlags.VERSION)) {
      return print(Help.version());
    }
    if (command.operands().isEmpty() && !arguments.operands().isEmpty()) {
      throw new IllegalArgumentException(
          "\"%s\" is neither a flag nor a flag's value; leave it out, or see gcl %s --help"
              .formatted(arguments.operands().getFirst(), command.name()));
    }
    for (Setting<?> setting : Setting.ALL) {
      CommonFlags.setting(arguments, setting.name())
          .ifPresent(value -> System.setProperty(setting.property(), value));
    }
    return command.run(new Invocation(words, arguments));
  }

  private static ExitStatus print(String text) {
    if (speaksForJob()) {
      System.out.println(text);
    }
    return ExitStatus.SUCCESS;
  }

  private static boolean speaksForJob() {
    return LaunchedJob.detect().map(job -> job.rank() == 0).orElse(true);
  }
}
