package gcl.programs.bench.solver;

import gcl.comm.Communicator;
import gcl.internal.settings.Setting;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.launch.start.JavaProcess;
import gcl.launch.start.ScratchFolder;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code gcl bench cores}: Heat3D on one rank with many cores, and on as many ranks with one. */
public final class CoresCommand extends AbstractCommand {
  private static final List<Stepping> STEPPINGS = List.of(Stepping.STENCIL, Stepping.SEQUENCE);
  private static final Flag CELLS = BenchFlags.CELLS.withDefault(256);
  private static final Flag STEPS = HeatComparison.STEPS.withDefault(24);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(7);

  /** Has a process time one job of {@code -n} ranks, and write only its JSON. */
  private static final Flag ONCE = Flag.internal("once");

  /** Creates the command. */
  public CoresCommand() {
    super(
        "bench cores",
        "times one rank with N cores beside N ranks with one each",
        BenchFlags.RANKS,
        CELLS,
        STEPS,
        ROUNDS,
        ONCE,
        CommonFlags.JSON);
  }

  @Override
  public boolean isOneJob() {
    return false;
  }

  @Override
  public int mostRanks(Invocation invocation) {
    return invocation.ranks(BenchFlags.RANKS);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int ranks = invocation.ranks(BenchFlags.RANKS);
    int size = arguments.count(CELLS, Math.max(ranks, 2));
    int steps = arguments.count(STEPS);
    var files = ResultFiles.of(arguments);
    if (arguments.has(ONCE) || arguments.has(CommonFlags.DRY_RUN)) {
      return invocation.onRanks(ranks, comm -> time(comm, size, steps, files));
    }
    invocation.requireNoLauncher();
    var words =
        new ArrayList<>(
            List.of("bench", "cores", ONCE.toString(), CELLS + "=" + size, STEPS + "=" + steps));
    words.addAll(CommonFlags.settingsIn(arguments));
    try {
      return compare(words, ranks, arguments.count(ROUNDS), files);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read a job's times", e);
    }
  }

  private static ExitStatus compare(List<String> words, int cores, int rounds, ResultFiles files)
      throws IOException {
    var table = new ResultTable();
    try (var folder = new ScratchFolder(Path.of(""), "gcl-cores")) {
      Path ofOne = folder.path().resolve("one.json");
      Path ofMany = folder.path().resolve("many.json");
      for (int round = 0; round < rounds; round++) {
        ExitStatus status = launch(words, 1, cores, ofOne);
        status = status == ExitStatus.SUCCESS ? launch(words, cores, 1, ofMany) : status;
        if (status != ExitStatus.SUCCESS) {
          return status;
        }
        for (Stepping stepping : STEPPINGS) {
          table.row(stepping.toString()).add(read(ofOne, stepping), read(ofMany, stepping));
        }
      }
    }
    System.out.printf("Microseconds for a step of Heat3D on one rank with %d cores%n", cores);
    files.publish(
        table.textOfRounds("", cores + " ranks"),
        new Json().put("operations", table.json(row -> row.json("us", "ranks"))));
    return ExitStatus.SUCCESS;
  }

  private static ExitStatus launch(List<String> words, int ranks, int cores, Path json) {
    var all = new ArrayList<>(words);
    all.add(CommonFlags.RANKS + "=" + ranks);
    all.add(CommonFlags.flag(Setting.CORES_PER_RANK) + "=" + cores);
    all.add(CommonFlags.JSON + "=" + json);
    return ExitStatus.of(JavaProcess.likeThis(all).command().run());
  }

  private static double read(Path json, Stepping stepping) {
    return Json.read(json).orElseThrow().number(stepping.toString()).orElseThrow();
  }

  private static ExitStatus time(Communicator comm, int size, int steps, ResultFiles files) {
    if (comm.transport().equals("threads")) {
      comm.spreadOverCores(); // as a launcher binds its ranks
    }
    var times = new Json();
    try (var heat = new Heat(comm, size)) {
      for (Stepping stepping : STEPPINGS) {
        heat.run(stepping, steps); // for the JIT
        times.put(stepping.toString(), heat.run(stepping, steps).microseconds());
      }
    }
    if (comm.rank() == 0) {
      files.publish("", times);
    }
    return ExitStatus.SUCCESS;
  }
}
