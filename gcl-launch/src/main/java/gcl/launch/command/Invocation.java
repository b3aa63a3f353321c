package gcl.launch.command;

import gcl.World;
import gcl.comm.Communicator;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.start.JavaProcess;
import gcl.launch.start.Launch;
import gcl.launch.start.Launcher;
import gcl.os.LaunchedJob;
import gcl.settings.Setting;
import gcl.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/** One call of a command: what the user typed, and the way to its ranks. */
public final class Invocation {
  /** Marks the processes that we launch, so that they never launch more in their turn. */
  private static final String LAUNCHED = "gcl.launched";

  private final List<String> words;
  private final Arguments arguments;
  private final Settings settings = Settings.load();

  /**
   * Creates a call under the settings now in force.
   *
   * @param words all that followed {@code gcl}
   */
  public Invocation(List<String> words, Arguments arguments) {
    this.words = List.copyOf(words);
    this.arguments = arguments;
  }

  /** Returns this call with one more flag for the processes that it launches. */
  public Invocation with(Flag flag, String value) {
    var more = new ArrayList<>(words);
    more.add(words.size() - arguments.operands().size(), flag + "=" + value);
    return new Invocation(more, arguments);
  }

  /** Returns the flags and operands. */
  public Arguments arguments() {
    return arguments;
  }

  /** Returns the number of ranks that {@code -n} gives, or else the job that this process is in. */
  public OptionalInt ranks() {
    OptionalInt asked = arguments.integer(CommonFlags.RANKS, 1);
    return asked.isPresent() ? asked : jobSize();
  }

  /** Returns whether the ranks are threads of this process, and so all on this host. */
  public boolean onThreads() {
    return job().isEmpty() && List.of("auto", "threads").contains(settings.get(Setting.TRANSPORT));
  }

  /**
   * Runs {@code body} on each of {@code ranks} ranks, and returns the worst of their statuses. The
   * ranks are threads, or the job that this process is in, or a job that this call launches, whose
   * processes run the whole command again. With {@code --dry-run} nothing runs.
   */
  public ExitStatus onRanks(int ranks, Function<Communicator, ExitStatus> body) {
    return inProcesses(
        ranks,
        () -> {
          var worst = new AtomicInteger();
          World.run(ranks, comm -> worst.accumulateAndGet(body.apply(comm).code(), Math::max));
          return ExitStatus.of(worst.get());
        });
  }

  /** Is like {@link #onRanks}, for a program that calls {@code World.run} itself. */
  public ExitStatus inProcesses(int ranks, Supplier<ExitStatus> program) {
    jobSize().ifPresent(size -> requireSize(size, ranks));
    boolean here = onThreads() || job().isPresent();
    if (arguments.has(CommonFlags.DRY_RUN)) {
      System.out.println(here ? thisCommand().command() : launch(ranks).command());
      return ExitStatus.SUCCESS;
    }
    return here ? program.get() : ExitStatus.of(launch(ranks).command().run());
  }

  private Optional<LaunchedJob> job() {
    return settings.get(Setting.TRANSPORT).equals("threads")
        ? Optional.empty()
        : LaunchedJob.detect();
  }

  private OptionalInt jobSize() {
    return job().stream().mapToInt(LaunchedJob::size).filter(size -> size > 0).findFirst();
  }

  private static void requireSize(int size, int ranks) {
    if (size != ranks) {
      throw new IllegalArgumentException(
          "the flags ask for %d ranks but the job has %d; launch it with -n %d, or change the flags"
              .formatted(ranks, size, ranks));
    }
  }

  private Launch launch(int ranks) {
    if (Boolean.getBoolean(LAUNCHED)) {
      throw new IllegalArgumentException(
          "the launcher did not start an MPI job; set %s to your MPI's mpirun or mpiexec"
              .formatted(Launcher.VARIABLE));
    }
    return new Launch(Launcher.find(), ranks, thisCommand().withProperty(LAUNCHED, "true"));
  }

  /** Launchers do not all carry the environment to other hosts, so its settings go as flags. */
  private JavaProcess thisCommand() {
    JavaProcess process = JavaProcess.likeThis(withoutDryRun());
    for (Setting<?> setting : Setting.ALL) {
      if (settings.origin(setting).equals(setting.variable())) {
        process = process.withProperty(setting.property(), System.getenv(setting.variable()));
      }
    }
    return process;
  }

  private List<String> withoutDryRun() {
    var kept = new ArrayList<>(words);
    kept.subList(0, words.size() - arguments.operands().size())
        .removeIf(word -> word.length() > 2 && CommonFlags.DRY_RUN.toString().startsWith(word));
    return kept;
  }
}
