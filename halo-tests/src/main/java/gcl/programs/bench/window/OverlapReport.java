package gcl.programs.bench.window;

import gcl.internal.os.Bytes;
import gcl.launch.output.Json;
import gcl.programs.bench.Chart;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The results of {@code gcl bench overlap}: for each pattern, a row for each size. */
record OverlapReport(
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
                Pairs.SIZES.get(n), row.nowork(), row.total(), row.overlap(), row.ratio());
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
        (pattern, rows) ->
            series.add(
                new Chart.Series(pattern.toString(), rows.stream().map(Overlap::ratio).toList())));
    List<String> sizes = Pairs.SIZES.stream().map(Bytes::format).toList();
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
              .put("bytes", Pairs.SIZES.get(n))
              .put("nowork_us", rows.get(n).nowork())
              .put("total_us", rows.get(n).total())
              .put("overlap_us", rows.get(n).overlap())
              .put("ratio_percent", rows.get(n).ratio()));
    }
    return json;
  }
}
