package gcl.programs.bench.window;

import gcl.internal.os.Bytes;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.Json;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.Chart;
import gcl.programs.bench.ResultFiles;
import gcl.window.Window;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** {@code gcl bench overlap}. */
public final class OverlapCommand extends AbstractCommand {
  private static final int MOST_SAMPLES = 1_000_000;

  private static final Flag SAMPLES =
      Flag.of("samples", "N", "transfers behind each median").withDefault(101);
  private static final Flag SEED =
      Flag.of("seed", "N", "where the pairs of ranks come from").withDefault(1);

  /** Creates the command. */
  public OverlapCommand() {
    super(
        "bench overlap",
        "measures how much work hides behind a one-sided transfer",
        BenchFlags.RANKS,
        SAMPLES,
        SEED,
        CommonFlags.JSON,
        Chart.FLAG);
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
          try (Window window = Window.allocate(comm, OverlapRun.WINDOW_BYTES)) {
            var pairs = new OverlapRun(comm, window, seed, samples);
            pairs.warmUp();
            Map<TransferPattern, List<Overlap>> tables = new LinkedHashMap<>();
            TransferPattern.ALL.forEach(pattern -> tables.put(pattern, pairs.measure(pattern)));
            var report = new OverlapReport(comm.transport(), ranks, seed, tables);
            return files.publishChecked(
                comm, report.text(), report.json(), report::chart, pairs.wrong());
          }
        });
  }

  /** The results of {@code gcl bench overlap}: for each pattern, a row for each size. */
  private record OverlapReport(
      String transport, int ranks, int seed, Map<TransferPattern, List<Overlap>> tables) {
    String text() {
      var text = new Formatter(Locale.ROOT);
      text.format("%s; sizes in bytes, times in microseconds, ratios in percent%n", title());
      tables.forEach(
          (pattern, rows) -> {
            text.format("%n%s%nmsg size |     nowork |      total |    overlap | ratio%n", pattern);
            for (int n = 0; n < rows.size(); n++) {
              Overlap row = rows.get(n);
              text.format(
                  "%8d | %10.3f | %10.3f | %10.3f | %5.1f%n",
                  OverlapRun.SIZES.get(n), row.nowork(), row.total(), row.overlap(), row.ratio());
            }
          });
      return text.toString();
    }

    Json json() {
      var patterns = new Json();
      tables.forEach((pattern, rows) -> patterns.put(pattern.toString(), json(rows)));
      return new Json()
          .put("transport", transport)
          .put("ranks", ranks)
          .put("seed", seed)
          .put("patterns", patterns);
    }

    String chart() {
      List<Chart.Series> series = new ArrayList<>();
      tables.forEach(
          (pattern, rows) -> {
            List<Double> ratios = rows.stream().map(Overlap::ratio).toList();
            series.add(new Chart.Series(pattern.toString(), ratios));
          });
      List<String> sizes = OverlapRun.SIZES.stream().map(Bytes::format).toList();
      return new Chart(title(), "overlap over total, in percent", sizes, series).bars();
    }

    private String title() {
      return "Overlap with -n %d on %s".formatted(ranks, transport);
    }

    private static List<Json> json(List<Overlap> rows) {
      List<Json> json = new ArrayList<>();
      for (int n = 0; n < rows.size(); n++) {
        json.add(
            new Json()
                .put("bytes", OverlapRun.SIZES.get(n))
                .put("nowork_us", rows.get(n).nowork())
                .put("total_us", rows.get(n).total())
                .put("overlap_us", rows.get(n).overlap())
                .put("ratio_percent", rows.get(n).ratio()));
      }
      return json;
    }
  }
}
