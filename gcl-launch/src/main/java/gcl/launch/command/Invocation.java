package gcl.launch.command;

import gcl.World;
import gcl.comm.Communicator;
import gcl.internal.os.LaunchedJob;
import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.start.JavaProcess;
import gcl.launch.start.Launch;
import gcl.launch.start.Launched;
import gcl.launch.start.Launcher;
import gcl.launch.start.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One call of a command: what the user typed, and the way to its ranks.
 *
 * @param name the words that select the command
 * @param arguments the flags and operands, the profile's default flags among them
 * @param site how jobs start on this machine
 */
public record Invocation(
    List<String> name, Arguments arguments, Site site, Optional<DryRunListener> dryRun) {

  /** Takes the place of starting the ranks, in a dry run. */
  public interface DryRunListener {
    /** Is told the launch, which for ranks on threads is of one process. */
    void wouldStart(Launch launch, int ranks);
  }

  /** Creates a call under the settings now in force. */
  public Invocation(List<String> name, Arguments arguments, Profile profile) {
    this(
        List.copyOf(name),
        arguments,
        Site.of(profile, System.getenv(), Settings.load(profile)),
        Optional.empty());
  }

  /** Returns this call with one more flag for the processes that it launches. */
  public Invocation with(Flag flag, String value) {
    return new Invocation(name, arguments.with(flag, value), site, dryRun);
  }

  /** Returns this call with other words after its flags. */
  public Invocation withOperands(List<String> words) {
    return new Invocation(name, arguments.withOperands(words), site, dryRun);
  }

  /** Returns the settings in force. */
  public Settings settings() {
    return site.settings();
  }

  /** Returns this call as a dry run at another site, which tells {@code listener}. */
  public Invocation asDryRun(Site elsewhere, DryRunListener listener) {
    Arguments dry = arguments.with(CommonFlags.DRY_RUN, "");
    return new Invocation(name, dry, elsewhere, Optional.of(listener));
  }

  /** Returns the profile, with what the environment overrules in it. */
  public Profile profile() {
    return site.profile();
  }

  /** Returns the number of ranks that {@code -n} gives, or else the job that this process is in. */
  public OptionalInt ranks() {
    OptionalInt asked = arguments.integer(CommonFlags.RANKS, 1);
    return asked.isPresent() ? asked : jobSize();
  }

  /** Returns {@link #ranks()}, or else the default of the command's own {@code -n}. */
  public int ranks(Flag own) {
    return ranks().orElseGet(() -> arguments.count(own));
  }

  /** Returns whether the ranks are threads of one process, and so all on this host. */
  public boolean onThreads() {
    return switch (settings().get(Setting.TRANSPORT)) {
      case "threads" -> true;
      case "auto" -> job().isEmpty() && !site.prefersMpi();
      default -> false;
    };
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
    if (onThreads()) {
      site.requireCoresForThreads(ranks);
    }

    if (arguments.has(CommonFlags.DRY_RUN)) {
      Launch launch = launch(here, ranks);
      dryRun.orElse((_, _) -> System.out.println(launch.command())).wouldStart(launch, ranks);
      return ExitStatus.SUCCESS;
    }
    if (here && (Launched.isThisProcess() || !site.shapesProcesses())) {
      return program.get();
    }
    Launch launch = launch(here, ranks);
    if (job().isPresent()) {
      throw launch.command().replaceThisProcess();
    }
    return ExitStatus.of(launch.run());
  }

  /** Returns the launch of one process that runs this command and reads the profile itself. */
  public Launch asWhole() {
    String file = profile().file().map(Object::toString).orElse(Profile.NO_NAME);
    return site.alone(thisCommand().withProperty(Profile.PROPERTY, file));
  }

  /** Refuses to be one of a launcher's processes, for a command that starts jobs of its own. */
  public void requireNoLauncher() {
    if (LaunchedJob.detect().isPresent()) {
      throw new IllegalArgumentException(
          "%s starts its own jobs; start it with no launcher such as mpirun or srun"
              .formatted(String.join(" ", name)));
    }
  }

  /** Returns the MPI job that this process is a rank of. */
  public Optional<LaunchedJob> job() {
    boolean joins = dryRun.isEmpty() && !settings().get(Setting.TRANSPORT).equals("threads");
    return joins ? LaunchedJob.detect() : Optional.empty();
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

  private Launch launch(boolean here, int ranks) {
    if (Launched.isThisProcess() && !here) {
      throw new IllegalArgumentException(
          "the launcher did not start an MPI job; set %s, or a profile's %s, to your MPI's own"
              .formatted(Launcher.VARIABLE, Key.LAUNCHER));
    }
    JavaProcess process = thisCommand();
    if (!here && settings().get(Setting.TRANSPORT).equals("auto")) {
      // Or else a launcher that starts no job would run it all on threads, once in each process.
      process = process.withProperty(Setting.TRANSPORT.property(), "mpi");
      process = process.withArguments(words(arguments.without(transportFlag())));
    }
    process = Launched.mark(process);
    return here ? site.alone(process) : site.launch(ranks, process);
  }

  /** Launchers do not all carry the environment to other hosts, so settings go as properties. */
  private JavaProcess thisCommand() {
    JavaProcess process = JavaProcess.likeThis(words(arguments));
    for (Setting<?> setting : Setting.ALL) {
      if (settings().isSet(setting) && !arguments.has(CommonFlags.flag(setting))) {
        process = process.withProperty(setting.property(), settings().text(setting));
      }
    }
    return process;
  }

  private List<String> words(Arguments given) {
    var words = new ArrayList<>(name);
    words.addAll(given.without(CommonFlags.DRY_RUN).without(CommonFlags.OPTIONS).words());
    return words;
  }

  private static Flag transportFlag() {
    return CommonFlags.flag(Setting.TRANSPORT);
  }
}
