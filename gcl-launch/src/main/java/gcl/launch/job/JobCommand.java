package gcl.launch.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.launch.CommandLine;
import gcl.launch.Commands;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.start.Launch;
import gcl.launch.start.Launcher;
import gcl.launch.start.SearchPath;
import gcl.launch.start.ShellCommand;
import gcl.launch.start.Site;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Prints or submits the batch script of another command, whose input is checked first. */
public final class JobCommand extends AbstractCommand {
  private record Directive(Flag flag, Key key) {
    Directive {
      flag = flag.withDefault("the profile's " + key);
    }
  }

  private static final Flag SUBMIT = Flag.of("submit", "hand the script to sbatch or qsub");
  private static final Flag RANKS =
      Flag.of("ranks", "N", "how many ranks to run").withLetter('n').withDefault("the command's");

  private static final List<Directive> DIRECTIVES =
      List.of(
          new Directive(
              Flag.of("partition", "NAME", "the partition or queue to run in"), Key.PARTITION),
          new Directive(Flag.of("account", "NAME", "the account to charge"), Key.ACCOUNT),
          new Directive(
              Flag.of("time", "HH:MM:SS", "the time limit; also MINUTES or DAYS-HH:MM:SS"),
              Key.TIME),
          new Directive(Flag.of("ranks-per-host", "N", "ranks on a host"), Key.RANKS_PER_HOST),
          new Directive(Flag.of("gpus-per-host", "N", "GPUs on a host"), Key.GPUS_PER_HOST));

  private final Supplier<Commands> commands;

  /** Creates the command. */
  public JobCommand() {
    this(Commands::installed);
  }

  /** Creates the command for just these others. */
  public JobCommand(List<Command> others) {
    this(() -> new Commands(others));
  }

  private JobCommand(Supplier<Commands> commands) {
    super("job", "prints the batch script of another command, or submits it");
    this.commands = commands;
  }

  @Override
  public List<Flag> flags() {
    var flags = new ArrayList<>(List.of(SUBMIT, RANKS));
    DIRECTIVES.forEach(directive -> flags.add(directive.flag));
    return flags;
  }

  @Override
  public String operands() {
    return "COMMAND [ARGS]";
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments own = invocation.arguments();
    if (own.operands().isEmpty() || own.operands().getFirst().equals(name())) {
      throw new IllegalArgumentException(
          "job needs another command; write it last, as in gcl job --options=slurm commtest -n 4");
    }
    CommandLine line = CommandLine.parse(commands.get(), own.operands());
    Optional<String> answer = line.answer();
    if (answer.isPresent()) {
      System.out.println(answer.get());
      return ExitStatus.SUCCESS;
    }
    Invocation inner = withRanks(line, own);
    BatchScript asTyped = script(line, inner, own);
    String checked = asTyped.text(); // which refuses bad input before anything is written
    if (own.has(CommonFlags.DRY_RUN)) {
      System.out.print(checked);
      return ExitStatus.SUCCESS;
    }
    if (own.has(SUBMIT)) {
      requireInstalled(asTyped);
    }
    String queued = script(line, line.command().toQueue(inner), own).text();
    if (own.has(SUBMIT)) {
      return submit(asTyped.scheduler().program, queued);
    }
    System.out.print(queued);
    return ExitStatus.SUCCESS;
  }

  private static BatchScript script(CommandLine line, Invocation inner, Arguments own) {
    Site site = inner.site().inBatchJob(withDirectives(inner.profile(), own));
    String name = "gcl-" + line.command().name().replace(' ', '-');
    Path folder = Path.of("").toAbsolutePath();
    int cores = site.coresPerRank().orElse(1);
    var scripts = new ArrayList<BatchScript>();
    Invocation dryRun =
        inner.asDryRun(
            site,
            (Launch launch, int ranks) -> {
              int tasks = launch.processes();
              scripts.add(
                  new BatchScript(
                      name, site, launch, tasks, Math.multiplyExact(ranks / tasks, cores), folder));
            });
    if (line.command().isOneJob()) {
      line.command().run(dryRun);
    }
    if (scripts.size() == 1) {
      return scripts.getFirst();
    }
    int tasks = own.integer(RANKS, 1).orElse(line.command().mostRanks(dryRun));
    return new BatchScript(name, site, dryRun.asWhole(), tasks, cores, folder);
  }

  /** The job's {@code -n} is the command's {@code --ranks}, whatever letter and form that has. */
  private static Invocation withRanks(CommandLine line, Arguments own) {
    Invocation inner = line.invocation();
    for (Flag flag : line.command().flags()) {
      if (own.has(RANKS) && flag.names().equals(RANKS.names())) {
        return inner.with(flag, own.text(RANKS).orElseThrow());
      }
    }
    return inner;
  }

  private static Profile withDirectives(Profile profile, Arguments own) {
    Profile changed = profile;
    for (Directive directive : DIRECTIVES) {
      Optional<String> text = own.text(directive.flag);
      if (text.isPresent()) {
        changed = changed.with(directive.key, text.get(), directive.flag.toString());
      }
    }
    return changed;
  }

  private static void requireInstalled(BatchScript script) {
    String program = script.scheduler().program;
    if (SearchPath.find(program).isEmpty()) {
      throw new IllegalArgumentException(
          "there is no %s; run this on the cluster's login node, correct SCHEDULER, or leave out %s"
              .formatted(program, SUBMIT));
    }
    script
        .launch()
        .launcher()
        .filter(_ -> script.launch().modules().isEmpty())
        .ifPresent(Launcher::requireKind);
  }

  private static ExitStatus submit(String program, String script) {
    try {
      Process process = new ShellCommand(Map.of(), List.of(program)).startPiped();
      try (OutputStream input = process.getOutputStream()) {
        input.write(script.getBytes(UTF_8));
      }
      process.getInputStream().transferTo(System.out);
      return process.onExit().join().exitValue() == 0 ? ExitStatus.SUCCESS : ExitStatus.FAILURE;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot hand the script to " + program, e);
    }
  }
}
