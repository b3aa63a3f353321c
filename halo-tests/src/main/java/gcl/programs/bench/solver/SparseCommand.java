package gcl.programs.bench.solver;

import gcl.World;
import gcl.comm.Communicator;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.launch.start.ShellCommand;
import gcl.programs.Statistics;
import gcl.programs.StepTimer;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** {@code gcl bench sparse}: lattice Boltzmann on a sparse grid, beside C on one core. */
public final class SparseCommand extends AbstractCommand {
  /** As in {@code porous.c}: the first batches are not timed. */
  private static final int BATCHES = 9;

  private static final int WARM_UP_BATCHES = 4;

  /** C's table numbers all populations with an {@code int}. */
  private static final int MOST_CELLS = 400;

  /** The two programs add in different orders. */
  private static final double TOLERANCE = 1e-6;

  private static final Flag RANKS = CommonFlags.RANKS.withDefault(1);
  private static final Flag CELLS = BenchFlags.CELLS.withDefault(64);
  private static final Flag STEPS = Flag.of("steps", "N", "the steps of a batch").withDefault(10);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(5);

  private record Result(double setUpSeconds, double stepSeconds, double flux) {}

  /** Creates the command. */
  public SparseCommand() {
    super(
        "bench sparse",
        "times the porous example beside the same solver in C",
        RANKS,
        CELLS,
        STEPS,
        ROUNDS,
        CommonFlags.JSON);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int edge = arguments.count(CELLS, 4, MOST_CELLS);
    int steps = arguments.count(STEPS);
    int rounds = arguments.count(ROUNDS);
    var files = ResultFiles.of(arguments);
    HeatComparison.prepare(invocation);
    int ranks = invocation.ranks(RANKS);
    return invocation.inProcesses(ranks, () -> compare(ranks, edge, steps, rounds, files));
  }

  private static ExitStatus compare(int ranks, int edge, int steps, int rounds, ResultFiles files) {
    var table = new ResultTable();
    try (var builder = new CBuilder()) {
      Path program =
          builder.build(
              builder.unpack(SparseCommand.class, "porous.c"),
              List.of("-O3", "-march=native", "-lm"));
      var inC = new ShellCommand(Map.of(), List.of(program.toString(), "" + edge, "" + steps));
      for (int round = 0; round < rounds; round++) {
        double[] figures =
            Pattern.compile("\\s+")
                .splitAsStream(builder.run(inC))
                .mapToDouble(Double::parseDouble)
                .toArray();
        var theirs = new Result(figures[0], figures[1], figures[2]);
        Result ours = World.call(ranks, comm -> solve(comm, edge, steps));
        if (!(Math.abs(ours.flux / theirs.flux - 1) < TOLERANCE)) {
          System.err.printf("gcl: the flux is %s, and C's is %s%n", ours.flux, theirs.flux);
          return ExitStatus.WRONG_RESULT;
        }
        table.row("step").add(1e6 * ours.stepSeconds, 1e6 * theirs.stepSeconds);
        table
            .row(round == 0 ? "set-up in a new JVM" : "set-up")
            .add(1e6 * ours.setUpSeconds, 1e6 * theirs.setUpSeconds);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot run the C program", e);
    }
    System.out.printf(
        "Microseconds for the pores of %d^3 voxels, with -n %d and C on one core%n", edge, ranks);
    Json json =
        new Json().put("cells", edge).put("operations", table.json(row -> row.json("us", "c")));
    files.publish(table.textOfRounds("", "C"), json);
    return ExitStatus.SUCCESS;
  }

  private static Result solve(Communicator comm, int edge, int steps) {
    long start = System.nanoTime();
    try (var flow = new PorousFlow(comm, edge)) {
      double setUp = StepTimer.secondsSince(start);
      flow.warmUp();
      flow.advance(WARM_UP_BATCHES * steps);
      var timer = new StepTimer(comm);
      List<Double> seconds = new ArrayList<>();
      for (int batch = WARM_UP_BATCHES; batch < BATCHES; batch++) {
        seconds.add(timer.batchSeconds(() -> flow.advance(steps), 1) / steps);
      }
      return new Result(setUp, Statistics.of(seconds).median(), flow.flux());
    }
  }
}
