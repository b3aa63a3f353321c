package gcl.programs.bench.halo;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Decomposition;
import gcl.grid.Grid;
import gcl.internal.plan.Copy;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Planner;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.Flag;
import java.util.List;
import java.util.Locale;

/** {@code gcl bench model}: real plans of the cosmo workload, priced at stated rates. */
public final class ModelCommand extends AbstractCommand {
  private static final Workload COSMO = Workload.STANDARD.getFirst();
  private static final List<Integer> SIDES = List.of(2, 10, 32, 100, 320, 1000);
  private static final int STRONG_CELLS = 8000;

  private static final Flag LATENCY =
      Flag.of("latency", "NS", "the cost of each message").withDefault(2000);
  private static final Flag BANDWIDTH =
      Flag.of("bandwidth", "MB/S", "each rank's share of the network").withDefault(1000);
  private static final Flag COPY_RATE =
      Flag.of("copy-rate", "MB/S", "the pace of packing and of unpacking").withDefault(3000);
  private static final Flag UPDATE_RATE =
      Flag.of("update-rate", "M/S", "millions of values that a rank computes in a second")
          .withDefault(200);

  /** A machine, in microseconds and in bytes or values for each microsecond. */
  record Rates(double latency, double bandwidth, double copy, double update) {}

  /** One rank's step, with no overlap of work and exchange. */
  record ModelledStep(int messages, long bytes, double exchangeMicros, double workMicros) {
    static ModelledStep of(int nx, int ny, int side, Rates rates) {
      Decomposition grid =
          Grid.of(nx, ny, COSMO.owned().z1())
              .periodic(X, Y)
              .ranks(side, side, 1)
              .decompose(side * side);
      int rank = grid.processGrid().rank(side / 2, side / 2, 0);
      Plan plan =
          Planner.halo(
              grid,
              rank,
              List.of(new GhostSpec(grid.axes(), COSMO.halo(), true, GhostSpec.EVERYWHERE)));
      long cells =
          plan.remote().stream()
              .flatMap(t -> t.outgoing().stream())
              .map(Copy::from)
              .mapToLong(box -> box.cells())
              .sum();
      long bytes = cells * COSMO.fields() * Double.BYTES;
      int messages = plan.remote().size();
      return new ModelledStep(
          messages,
          bytes,
          messages * rates.latency + (double) bytes * (1 / rates.bandwidth + 2 / rates.copy),
          (double) grid.owned(rank).cells() * COSMO.fields() / rates.update);
    }
  }

  /** Creates the command. */
  public ModelCommand() {
    super(
        "bench model",
        "estimates scaling up to a million ranks; it measures nothing",
        LATENCY,
        BANDWIDTH,
        COPY_RATE,
        UPDATE_RATE);
  }

  @Override
  public boolean isOneJob() {
    return false;
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    var rates =
        new Rates(
            arguments.count(LATENCY, 0) / 1e3,
            arguments.count(BANDWIDTH),
            arguments.count(COPY_RATE),
            arguments.count(UPDATE_RATE));
    String columns = "\n    ranks  messages   MB sent  exchange ms  efficiency";
    System.out.println("A model, not a measurement: 50 fields of doubles, 60 levels, halo 3.");
    System.out.println("\nWeak scaling, 64x112 columns for each rank" + columns);
    for (int side : SIDES) {
      print(COSMO.owned().x1() * side, COSMO.owned().y1() * side, side, rates);
    }
    System.out.println(
        "\nStrong scaling, " + STRONG_CELLS + "x" + STRONG_CELLS + " columns in all" + columns);
    SIDES.forEach(side -> print(STRONG_CELLS, STRONG_CELLS, side, rates));
    return ExitStatus.SUCCESS;
  }

  private static void print(int nx, int ny, int side, Rates rates) {
    var step = ModelledStep.of(nx, ny, side, rates);
    double percent = 100 * step.workMicros / (step.workMicros + step.exchangeMicros);
    System.out.printf(
        Locale.ROOT,
        "%9d %9d %9.1f %12.1f %9.0f %%%n",
        side * side,
        step.messages,
        (double) step.bytes / 1e6,
        step.exchangeMicros / 1e3,
        percent);
  }
}
