package gcl.programs.bench.solver;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.global.Global;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.programs.StepTimer;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;

/** {@code gcl bench sum}: exact sums of a field, beside plain loops over an array. */
public final class SumCommand extends AbstractCommand {
  private static final double ROUND_SECONDS = 0.01;

  /** The plain loop's values are one array. */
  private static final int MOST_CELLS = 1024;

  private static final Flag RANKS = CommonFlags.RANKS.withDefault(1);
  private static final Flag CELLS = BenchFlags.CELLS.withDefault(128);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(15);

  /** The time of an exact sum depends on how often successive terms have the same exponent. */
  private record Data(String name, ToDoubleFunction<SplittableRandom> value) {}

  private static final List<Data> DATA =
      List.of(
          new Data("one-exponent", random -> random.nextDouble(280, 300)),
          new Data("gaussian", SplittableRandom::nextGaussian),
          new Data("half-zeros", random -> Math.max(random.nextGaussian(), 0)),
          new Data("wide", random -> Math.scalb(random.nextGaussian(), random.nextInt(-400, 400))));

  /** Creates the command. */
  public SumCommand() {
    super(
        "bench sum",
        "times exact sums and dot products beside plain loops",
        RANKS,
        CELLS,
        ROUNDS,
        CommonFlags.JSON);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int size = arguments.count(CELLS, 1, MOST_CELLS);
    int rounds = arguments.count(ROUNDS);

    var files = ResultFiles.of(arguments);
    return invocation.onRanks(
        invocation.ranks(RANKS),
        comm -> {
          ResultTable table = measure(comm, size, rounds);
          if (comm.rank() == 0) {
            System.out.printf("Microseconds for %d^3 doubles, with -n %d%n", size, comm.size());
            Json operations = table.json(row -> row.json("us", "plain"));
            Json json = new Json().put("cells", size).put("operations", operations);
            files.publish(table.textOfRounds("", "plain loop"), json);
          }
          return ExitStatus.SUCCESS;
        });
  }

  private static ResultTable measure(Communicator comm, int size, int rounds) {
    var table = new ResultTable();
    try (Grid grid = Grid.of(size, size, size).halo(1).open(comm)) {
      DoubleField u = grid.doubles("u");
      DoubleField v = grid.doubles("v");
      for (Data data : DATA) {
        var random = new SplittableRandom(comm.rank());
        double[] a = fill(u, data, random);
        double[] b = fill(v, data, random);
        compare(comm, rounds, table.row("sum " + data.name()), () -> Global.sum(u), () -> sum(a));
        compare(
            comm, rounds, table.row("dot " + data.name()), () -> Global.dot(u, v), () -> dot(a, b));
      }
      DoubleField w = grid.field("w").in(new double[(int) u.layout().length()]).doubles();
      double[] c = fill(w, DATA.getFirst(), new SplittableRandom(comm.rank()));
      compare(comm, rounds, table.row("sum in a double[]"), () -> Global.sum(w), () -> sum(c));
    }
    return table;
  }

  private static void compare(
      Communicator comm, int count, Row row, Runnable exact, DoubleSupplier loop) {
    Runnable plain = () -> comm.allReduce(loop.getAsDouble(), Reduction.SUM);
    var timer = new StepTimer(comm);
    timer.warmBatchedMicros(exact, count * ROUND_SECONDS);
    timer.warmBatchedMicros(plain, count * ROUND_SECONDS);

    for (int round = 0; round < count; round++) {
      row.add(timer.batchedMicros(exact, ROUND_SECONDS), timer.batchedMicros(plain, ROUND_SECONDS));
    }
  }

  /** Returns the same values in an array with no ghosts. */
  private static double[] fill(DoubleField field, Data data, SplittableRandom random) {
    double[] values = new double[(int) field.owned().cells()];
    int[] next = {0};
    field
        .owned()
        .forEach(
            (i, j, k) -> {
              values[next[0]] = data.value().applyAsDouble(random);
              field.set(i, j, k, values[next[0]++]);
            });
    return values;
  }

  private static double sum(double[] values) {
    double sum = 0;
    for (double value : values) {
      sum += value;
    }
    return sum;
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int n = 0; n < a.length; n++) {
      sum += a[n] * b[n];
    }
    return sum;
  }
}
