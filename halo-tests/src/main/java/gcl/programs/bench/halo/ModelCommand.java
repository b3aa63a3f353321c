package gcl.programs.bench.halo;

import gcl.geometry.Box;
import gcl.internal.settings.Settings;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.programs.bench.halo.ModelledJob.Machine;
import gcl.programs.bench.scale.CountedSolver;
import gcl.programs.bench.scale.CountedSolver.Cost;
import gcl.programs.bench.scale.CountedSolver.Phase;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/** {@code gcl bench model}: real plans and counts of messages, priced at stated rates. */
public final class ModelCommand extends AbstractCommand {
  private static final List<Integer> SIDES = List.of(2, 10, 32, 100, 320, 1000);
  private static final int STRONG_CELLS = 8000;

  /** A host's port to a present-day network, in MB/s. */
  private static final double PORT = 24_000;

  private static final Flag PER_HOST =
      Flag.of("ranks-per-host", "N", "the ranks on a host").withDefault(128);
  private static final Flag LATENCY =
      Flag.of("latency", "NS", "the cost of each message between hosts").withDefault(2300);
  private static final Flag HOST_LATENCY =
      Flag.of("host-latency", "NS", "the cost of each message within a host").withDefault(500);
  private static final Flag BANDWIDTH =
      Flag.of("bandwidth", "MB/S", "each rank's share of the network")
          .withDefault("24000 for a host");
  private static final Flag COPY_RATE =
      Flag.of("copy-rate", "MB/S", "the pace of packing and of unpacking").withDefault(3000);
  private static final Flag UPDATE_RATE =
      Flag.of("update-rate", "M/S", "millions of values that a rank computes in a second")
          .withDefault(200);
  private static final Flag DISK_RATE =
      Flag.of("disk-rate", "GB/S", "the pace of the whole file system").withDefault(200);

  /** How many reductions, or other collectives of as many rounds, a real job makes. */
  private record Reductions(double toStart, double toSave) {
    /** Four times the ranks add two rounds to each, and no neighbours on a grid of two axes. */
    static Reductions count() {
      Map<Phase, List<Cost>> few = CountedSolver.run(16, Settings.DEFAULTS);
      Map<Phase, List<Cost>> many = CountedSolver.run(64, Settings.DEFAULTS);
      ToDoubleFunction<Phase> in = phase -> (messages(many, phase) - messages(few, phase)) / 2;
      return new Reductions(
          in.applyAsDouble(Phase.START) + in.applyAsDouble(Phase.PLAN),
          in.applyAsDouble(Phase.CHECKPOINT));
    }

    private static double messages(Map<Phase, List<Cost>> costs, Phase phase) {
      return costs.getOrDefault(phase, List.of()).stream()
          .mapToLong(Cost::messages)
          .average()
          .orElseThrow();
    }
  }

  /** Creates the command. */
  public ModelCommand() {
    super(
        "bench model",
        "estimates scaling up to a million ranks; it times nothing",
        PER_HOST,
        LATENCY,
        HOST_LATENCY,
        BANDWIDTH,
        COPY_RATE,
        UPDATE_RATE,
        DISK_RATE);
  }

  @Override
  public boolean isOneJob() {
    return false;
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Machine machine = machine(invocation.arguments());
    if (invocation.arguments().has(CommonFlags.DRY_RUN)) {
      System.out.println(invocation.asWhole().command());
      return ExitStatus.SUCCESS;
    }
    Reductions reductions = Reductions.count();
    Box each = ModelledJob.COSMO.owned();
    System.out.printf(
        Locale.ROOT,
        "A model, not a measurement: 50 fields of doubles, 60 levels, halo 3.%nA real job makes %.0f reductions to start and plan, and %.0f to save a field.%n",
        reductions.toStart,
        reductions.toSave);
    print(
        "Weak scaling, 64x112 columns for each rank",
        side -> new ModelledJob(each.x1() * side, each.y1() * side, side, machine),
        reductions);
    print(
        "Strong scaling, %dx%1$d columns in all".formatted(STRONG_CELLS),
        side -> new ModelledJob(STRONG_CELLS, STRONG_CELLS, side, machine),
        reductions);
    return ExitStatus.SUCCESS;
  }

  private static Machine machine(Arguments arguments) {
    int perHost = arguments.count(PER_HOST);
    return new Machine(
        perHost,
        arguments.count(LATENCY, 0) / 1e3,
        arguments.count(HOST_LATENCY, 0) / 1e3,
        arguments.has(BANDWIDTH) ? arguments.count(BANDWIDTH) : PORT / perHost,
        arguments.count(COPY_RATE),
        arguments.count(UPDATE_RATE),
        arguments.count(DISK_RATE) * 1e3);
  }

  private static void print(String title, IntFunction<ModelledJob> ofSide, Reductions reductions) {
    System.out.printf(
        "%n%s%n    ranks  messages  MB sent  exchange ms  efficiency  with overlap  sum us  start ms  checkpoint s%n",
        title);
    for (int side : SIDES) {
      ModelledJob job = ofSide.apply(side);
      System.out.printf(
          Locale.ROOT,
          "%9d %9d %8.1f %12.1f %9.0f %% %11.0f %% %7.1f %9.1f %13.1f%n",
          job.ranks(),
          job.messages(),
          (double) job.bytes() / 1e6,
          job.exchange() / 1e3,
          100 * job.work() / (job.work() + job.exchange()),
          100 * job.work() / job.overlappedStep(),
          job.reduction(),
          job.start(reductions.toStart) / 1e3,
          job.checkpoint(reductions.toSave) / 1e6);
    }
  }
}
