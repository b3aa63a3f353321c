package gcl.programs.bench.window;

import gcl.internal.os.Bytes;
import gcl.launch.output.Json;
import gcl.programs.bench.Chart;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.window.Shift.Sweep;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The results of {@code gcl bench shift}.
 *
 * @param calls single calls with a fence
 */
record ShiftReport(
    String transport,
    int ranks,
    List<Sweep> sweeps,
    ResultTable calls,
    boolean withC,
    double putOverMemcpy,
    double getOverMemcpy) {

  String text() {
    var text = new Formatter(Locale.ROOT);
    text.format("%s, averages of a transfer and its barrier%n", title());
    for (Sweep sweep : sweeps) {
      text.format("%n%s %s%n", sweep.action(), sweep.direction());
      text.format("%12s %12s %18s%n", "size (bytes)", "time (us)", "bandwidth (MB/s)");
      for (int n = 0; n < Shift.SIZES.size(); n++) {
        double time = sweep.microseconds().get(n);
        int bytes = Shift.SIZES.get(n);
        if (Double.isNaN(time)) {
          text.format("%12d %12s %18s%n", bytes, "n/a", "n/a");
        } else {
          text.format("%12d %12.3f %18.1f%n", bytes, time, bytes / time);
        }
      }
    }
    text.format("%nMedian microseconds of one call and its fence%n");
    text.format("%s", calls.textOfOneRound("call and bytes", withC));
    text.format(
        "At 8 MiB, put has %.2f and get %.2f of the speed of C's memcpy%n",
        putOverMemcpy, getOverMemcpy);
    return text.toString();
  }

  Json json() {

    return new Json()
        .put("transport", transport)
        .put("ranks", ranks)
        .put("shifts", sweeps.stream().map(ShiftReport::json).toList())
        .put("calls", calls.json(row -> row.json("us", "c")))
        .put("put_over_memcpy", putOverMemcpy)
        .put("get_over_memcpy", getOverMemcpy);
  }

  String chart() {
    List<Chart.Series> series =
        sweeps.stream()
            .map(s -> new Chart.Series(s.action() + " " + s.direction(), bandwidths(s)))
            .toList();
    List<String> sizes = Shift.SIZES.stream().map(Bytes::format).toList();
    return new Chart(title(), "MB/s from each rank", sizes, series).lines();
  }

  private String title() {
    return "Shifts with -n %d on %s".formatted(ranks, transport);
  }

  private static Json json(Sweep sweep) {
    List<Json> rows = new ArrayList<>();
    for (int n = 0; n < Shift.SIZES.size(); n++) {
      rows.add(
          new Json()
              .put("bytes", Shift.SIZES.get(n))
              .put("us", sweep.microseconds().get(n))
              .put("mb_per_s", bandwidths(sweep).get(n)));
    }
    return new Json()
        .put("operation", sweep.action().toString())
        .put("direction", sweep.direction())
        .put("rows", rows);
  }

  private static List<Double> bandwidths(Sweep sweep) {
    return IntStream.range(0, Shift.SIZES.size())
        .mapToObj(n -> Shift.SIZES.get(n) / sweep.microseconds().get(n))
        .toList();
  }
}
