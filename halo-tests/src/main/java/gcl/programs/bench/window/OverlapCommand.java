package gcl.programs.bench.window;

import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.programs.bench.Chart;
import gcl.window.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code gcl bench overlap}. */
public final class OverlapCommand implements Command {
  private static final int DEFAULT_RANKS = 2;
  private static final int DEFAULT_SAMPLES = 101;
  private static final int MOST_SAMPLES = 1_000_000;
  private static final int DEFAULT_SEED = 1;

  private static final Flag SAMPLES =
      Flag.of("samples", "N", "transfers behind each median (default " + DEFAULT_SAMPLES + ")");
  private static final Flag SEED =
      Flag.of("seed", "N", "where the pairs of ranks come from (default " + DEFAULT_SEED + ")");

  /** Creates the command. */
  public OverlapCommand() {}

  @Override
  public String name() {
    return "bench overlap";
  }

  @Override
  public String summary() {
    return "measures how much work hides behind a one-sided transfer";
  }

  @Override
  public List<Flag> flags() {
    return List.of(CommonFlags.RANKS, SAMPLES, SEED, CommonFlags.JSON, Chart.FLAG);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int ranks = invocation.ranks().orElse(DEFAULT_RANKS);
    if (ranks % 2 != 0) {
      throw new IllegalArgumentException(
          "overlap pairs the ranks, so it cannot run on %d; use an even number".formatted(ranks));
    }
    int samples = arguments.integer(SAMPLES, 1).orElse(DEFAULT_SAMPLES);
    if (samples > MOST_SAMPLES) {
      throw new IllegalArgumentException(
          "%s is %d; set it to at most %d".formatted(SAMPLES, samples, MOST_SAMPLES));
    }
    int seed = arguments.integer(SEED, 0).orElse(DEFAULT_SEED);
    var outputs = Outputs.of(arguments);
    return invocation.onRanks(
        ranks,
        comm -> {
          try (Window window = Window.allocate(comm, Pairs.WINDOW_BYTES)) {
            var pairs = new Pairs(comm, window, seed, samples);
            pairs.warmUp();
            Map<Pattern, List<Overlap>> tables = new LinkedHashMap<>();
            Pattern.ALL.forEach(pattern -> tables.put(pattern, pairs.measure(pattern)));
            var report = new OverlapReport(comm.transport(), ranks, seed, tables);
            return outputs.publish(
                comm, report.text(), report.json(), report.chart(), pairs.faults());
          }
        });
  }
}
