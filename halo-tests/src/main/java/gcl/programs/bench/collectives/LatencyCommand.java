package gcl.programs.bench.collectives;

import gcl.comm.Communicator;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.launch.start.JavaProcess;
import gcl.launch.start.ShellCommand;
import gcl.programs.StepTimer;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.PacedJob;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.collectives.CollectivesCommand.TimedOperation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** {@code gcl bench latency}: the round trip of one double, in turn with C at two thread levels. */
public final class LatencyCommand extends AbstractCommand {
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(21);
  private static final Flag MILLIS = BenchFlags.MILLIS.withDefault(20);
  private static final String STEP = "step";

  /** Creates the command. */
  public LatencyCommand() {
    super(
        "bench latency",
        "times a short message's round trip beside C with MPI",
        BenchFlags.RANKS,
        ROUNDS,
        MILLIS,
        PacedJob.PACED,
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
    int millis = arguments.count(MILLIS);
    int rounds = arguments.count(ROUNDS);
    var files = ResultFiles.of(arguments);
    if (arguments.has(PacedJob.PACED) || arguments.has(CommonFlags.DRY_RUN)) {
      return invocation.onRanks(ranks, comm -> serve(comm, millis / 1e3));
    }
    invocation.requireNoLauncher();
    var words =
        new ArrayList<>(
            List.of(
                "bench",
                "latency",
                PacedJob.PACED + "",
                CommonFlags.RANKS + "=" + ranks,
                MILLIS + "=" + millis));
    words.addAll(CommonFlags.settingsIn(arguments));
    try (var builder = new CBuilder()) {
      Path program = CollectivesCommand.PEER.build(builder);
      Function<String, ShellCommand> inC =
          level -> builder.command(ranks, program, List.of("" + ranks, "" + millis / 1e3, level));
      ResultTable table = takeTurns(JavaProcess.likeThis(words).command(), inC, rounds);
      files.publish(
          "Nanoseconds for a round trip of one double, by C's thread level\n"
              + table.textOfRounds("", "C"),
          new Json().put("levels", table.json(row -> row.json("ns", "c"))));
      return ExitStatus.SUCCESS;
    } catch (IOException e) {
      throw new UncheckedIOException("the benchmark cannot run", e);
    }
  }

  private static ResultTable takeTurns(
      ShellCommand library, Function<String, ShellCommand> inC, int rounds) throws IOException {
    var table = new ResultTable();
    try (var single = new PacedJob(inC.apply("single"));
        var serialized = new PacedJob(inC.apply("serialized"));
        var ours = new PacedJob(library)) {
      for (int round = 0; round < rounds; round++) {
        double before = nanos(serialized);
        double own = nanos(ours);
        table.row("MPI_THREAD_SERIALIZED").add(own, before);
        table.row("MPI_THREAD_SINGLE").add(own, nanos(single));
      }
    }
    return table;
  }

  private static double nanos(PacedJob job) throws IOException {
    return Objects.requireNonNull(job.round().get(STEP)) * 1e3;
  }

  private static ExitStatus serve(Communicator comm, double seconds) {
    comm.spreadOverCores(); // as a launcher binds C's ranks
    var timer = new StepTimer(comm);
    Runnable roundTrip = TimedOperation.roundTrip(comm, 1);
    var _ = timer.warmBatchedMicros(roundTrip, Math.max(seconds, 0.2));
    PacedJob.serve(
        comm,
        () -> {
          var _ = timer.batchedMicros(roundTrip, seconds); // a core that has slept is slow at first
          return Map.of(STEP, timer.batchedMicros(roundTrip, seconds));
        });
    return ExitStatus.SUCCESS;
  }
}
