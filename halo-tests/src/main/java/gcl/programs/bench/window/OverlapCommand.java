package gcl.programs.bench.window;

import gcl.launch.command.Command;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.Chart;
import gcl.programs.bench.ResultFiles;
import gcl.window.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code gcl bench overlap}. */
public final class OverlapCommand implements Command {
  private static final int MOST_SAMPLES = 1_000_000;

  private static final Flag SAMPLES =
      Flag.of("samples", "N", "transfers behind each median").withDefault(101);
  private static final Flag SEED =
      Flag.of("seed", "N", "where the pairs of ranks come from").withDefault(1);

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
    return List.of(BenchFlags.RANKS, SAMPLES, SEED, CommonFlags.JSON, Chart.FLAG);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int ranks = invocation.ranks(BenchFlags.RANKS);
    if (ranks % 2 != 0) {
      throw new IllegalArgumentException(
          "overlap pairs the ranks, so it cannot run on %d; use an even number".formatted(ranks));
    }
    int samples = arguments.count(SAMPLES, 1, MOST_SAMPLES);
    int seed = arguments.count(SEED, 0);
    var files = ResultFiles.of(arguments);
    return invocation.onRanks(
        ranks,
        comm -> {
          try (Window window = Window.allocate(comm, Pairs.WINDOW_BYTES)) {
            var pairs = new Pairs(comm, window, seed, samples);
            pairs.warmUp();
            Map<TransferPattern, List<Overlap>> tables = new LinkedHashMap<>();
            TransferPattern.ALL.forEach(pattern -> tables.put(pattern, pairs.measure(pattern)));
            var report = new OverlapReport(comm.transport(), ranks, seed, tables);
            return files.publishChecked(
                comm, report.text(), report.json(), report::chart, pairs.wrong());
          }
        });
  }
}
