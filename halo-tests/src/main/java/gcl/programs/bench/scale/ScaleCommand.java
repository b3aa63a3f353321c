package gcl.programs.bench.scale;

import gcl.internal.settings.Settings;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.programs.Statistics;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.scale.CountedSolver.Cost;
import gcl.programs.bench.scale.CountedSolver.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** {@code gcl bench scale}: what each phase of a job costs a rank, among few ranks and many. */
public final class ScaleCommand extends AbstractCommand {
  private static final Flag RANKS = CommonFlags.RANKS.withDefault(2048);
  private static final Flag FEW = Flag.of("few", "N", "the ranks to compare with").withDefault(64);
  private static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(3);

  /** The runs of one size. Each figure is the median of theirs. */
  private record Runs(List<Map<Phase, List<Cost>>> all) {
    Runs() {
      this(new ArrayList<>());
    }

    double mean(Phase phase, ToDoubleFunction<Cost> figure) {
      return median(phase, costs -> costs.stream().mapToDouble(figure).average().orElseThrow());
    }

    double most(Phase phase, ToDoubleFunction<Cost> figure) {
      return median(phase, costs -> costs.stream().mapToDouble(figure).max().orElseThrow());
    }

    private double median(Phase phase, ToDoubleFunction<List<Cost>> ofRun) {
      return Statistics.of(
              all.stream()
                  .map(run -> ofRun.applyAsDouble(run.getOrDefault(phase, List.of())))
                  .toList())
          .median();
    }
  }

  /** Creates the command. */
  public ScaleCommand() {
    super(
        "bench scale",
        "counts a rank's messages and CPU time among few threads and many",
        RANKS,
        FEW,
        ROUNDS);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    int many = invocation.ranks(RANKS);
    int few = invocation.arguments().count(FEW);
    int rounds = invocation.arguments().count(ROUNDS);
    if (!invocation.onThreads()) {
      throw new IllegalArgumentException(
          "bench scale counts on threads; give it --transport=threads");
    }
    return invocation.inProcesses(many, () -> compare(few, many, rounds, invocation.settings()));
  }

  private static ExitStatus compare(int few, int many, int rounds, Settings settings) {
    CountedSolver.run(many, settings); // or the first ranks would pay for the JIT
    var small = new Runs();
    var large = new Runs();
    for (int round = 0; round < rounds; round++) {
      small.all.add(CountedSolver.run(few, settings));
      large.all.add(CountedSolver.run(many, settings));
    }
    System.out.printf("What a rank spends among %d threads, and among %d%n", few, many);
    System.out.printf(
        "%-10s %17s %17s %15s %19s %21s%n",
        "phase", "mean messages", "most messages", "most peers", "mean kB", "mean CPU us");
    for (Phase phase : Phase.values()) {
      System.out.printf(
          Locale.ROOT,
          "%-10s %8.0f %8.0f %8.0f %8.0f %7.0f %7.0f %9.1f %9.1f %10.0f %10.0f%n",
          phase,
          small.mean(phase, Cost::messages),
          large.mean(phase, Cost::messages),
          small.most(phase, Cost::messages),
          large.most(phase, Cost::messages),
          small.most(phase, Cost::peers),
          large.most(phase, Cost::peers),
          small.mean(phase, Cost::bytes) / 1e3,
          large.mean(phase, Cost::bytes) / 1e3,
          small.mean(phase, Cost::cpuNanos) / 1e3,
          large.mean(phase, Cost::cpuNanos) / 1e3);
    }
    return ExitStatus.SUCCESS;
  }
}
