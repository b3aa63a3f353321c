package gcl.programs.sweep;

import gcl.internal.os.FileKind;
import gcl.internal.os.LockFile;
import gcl.launch.Commands;
import gcl.launch.Main;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.JsonFile;
import gcl.launch.output.OutputFile;
import gcl.programs.sweep.CompletedRuns.InputFiles;
import gcl.programs.sweep.RunLauncher.Outcome;
import gcl.programs.sweep.Study.SweepRun;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs one program over modes and rank counts, and compares the runs. */
public final class SweepCommand extends AbstractCommand {
  private static final Flag FRESH = Flag.of("fresh", "repeat the runs that have succeeded before");
  private static final Flag LIMIT =
      Flag.of("limit", "SECONDS", "end a run that takes longer, and go on").withDefault("none");

  /** Creates the command. */
  public SweepCommand() {
    super("sweep", "runs md, commtest or a program of yours over modes and rank counts");
  }

  @Override
  public List<Flag> flags() {
    return List.of(
        Study.MODES, Study.RANKS, Study.FOLDER, Study.SIZE, FRESH, LIMIT, CommonFlags.JSON);
  }

  @Override
  public String operands() {
    return "md|commtest|PROGRAM [ARGS]";
  }

  @Override
  public boolean isOneJob() {
    return false;
  }

  @Override
  public int mostRanks(Invocation invocation) {
    return Study.of(invocation).ranks().getLast();
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    Study study = Study.of(invocation);
    Optional<Duration> limit =
        arguments.integer(LIMIT, 1).stream().mapToObj(Duration::ofSeconds).findFirst();
    invocation.requireNoLauncher();
    if (arguments.has(CommonFlags.DRY_RUN)) {
      return dryRun(study);
    }
    Path folder = prepare(Study.folder(arguments));
    Optional<JsonFile> json = JsonFile.of(arguments);
    var launcher = new RunLauncher(study.program(), folder.resolve("run.log"), limit);
    var table = output(folder.resolve("sweep.csv"), FileKind.SWEEP_TABLE);
    var chart = output(folder.resolve("sweep.svg"), FileKind.SVG);
    try (LockFile _ = lock(folder)) {
      var report =
          new SweepReport(
              study, runAll(study, launcher, CompletedRuns.of(invocation), arguments.has(FRESH)));
      System.out.print("\n" + report.table());
      table.write(report.csv());
      chart.write(report.svg());
      json.ifPresent(file -> file.write(report.json()));
      System.out.println(
          "Each run's output, run.log, sweep.csv and sweep.svg are in " + folder.toAbsolutePath());
      return report.status();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write the sweep's files", e);
    }
  }

  private static List<Outcome> runAll(
      Study study, RunLauncher launcher, CompletedRuns completed, boolean fresh)
      throws IOException {
    if (fresh) { // all at once, or an interrupted sweep would resume with older runs
      for (SweepRun run : study.runs()) {
        completed.remove(run);
      }
    }
    var outcomes = new ArrayList<Outcome>();
    for (SweepRun run : study.runs()) {
      System.out.print("[" + (outcomes.size() + 1) + "/" + study.runs().size() + "] " + run + ": ");
      System.out.flush();
      Optional<Outcome> earlier = completed.find(run, InputFiles.of(study.program()));
      Outcome outcome = earlier.isPresent() ? earlier.get() : runAnew(run, launcher, completed);
      System.out.println(earlier.isPresent() ? "done before; " + FRESH + " repeats it" : outcome);
      outcomes.add(outcome);
    }
    return outcomes;
  }

  private static Outcome runAnew(SweepRun run, RunLauncher launcher, CompletedRuns completed)
      throws IOException {
    completed.remove(run);
    InputFiles before = InputFiles.of(launcher.program());
    Outcome outcome = launcher.run(run);
    if (outcome.succeeded()) {
      completed.add(outcome, before.withoutOutput(InputFiles.of(launcher.program())));
    }
    return outcome;
  }

  /** Has each run print its own launch, or its refusal. No results are to be written. */
  private static ExitStatus dryRun(Study study) {
    List<Command> commands = Commands.installed().all();
    boolean any = false;
    for (SweepRun run : study.runs()) {
      System.out.println("# " + run + ", into " + run.output().getFileName());
      var words = new ArrayList<>(run.words());
      words.remove("--json=" + run.results());
      words.add(1, CommonFlags.DRY_RUN.toString());
      any |= Main.run(commands, words) == ExitStatus.SUCCESS;
    }
    return any ? ExitStatus.SUCCESS : ExitStatus.BAD_INPUT;
  }

  private static OutputFile output(Path path, FileKind kind) {
    return new OutputFile(path, kind, path.toString());
  }

  /** A second sweep would write into the output of the runs that the first is doing. */
  private static LockFile lock(Path folder) throws IOException {
    try {
      return LockFile.take(folder.resolve(Study.PRIVATE_FOLDER), "lock");
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "cannot write in %s: %s".formatted(folder.toAbsolutePath(), e.getMessage()), e);
    }
  }

  private static Path prepare(Path folder) {
    try {
      Files.createDirectories(folder.resolve(Study.PRIVATE_FOLDER));
      return folder;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot write in %s (%s); name another folder with %s"
              .formatted(folder.toAbsolutePath(), e, Study.FOLDER),
          e);
    }
  }
}
