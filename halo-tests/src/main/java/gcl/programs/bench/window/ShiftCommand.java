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
import gcl.programs.bench.CPeer;
import gcl.programs.bench.Chart;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.window.Shift.Curve;
import gcl.programs.bench.window.Shift.SizeTime;
import gcl.window.Window;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;

/** {@code gcl bench shift}. */
public final class ShiftCommand extends AbstractCommand {

  private static final Flag MILLIS = BenchFlags.MILLIS.withDefault(100);
  private static final CPeer PEER = new CPeer(ShiftCommand.class, Shift.CALLS);

  /** Creates the command. */
  public ShiftCommand() {
    super(
        "bench shift",
        "times one-sided accumulate, put and get round a ring of ranks",
        BenchFlags.RANKS,
        MILLIS,
        CPeer.NO_PEERS,
        CPeer.C_TIMES,
        CommonFlags.JSON,
        Chart.FLAG);
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    int ranks = invocation.ranks(BenchFlags.RANKS);
    if (ranks < 2) {
      throw new IllegalArgumentException("a shift needs another rank; use -n 2 or more");
    }
    double seconds = arguments.count(MILLIS) / 1e3;
    var files = ResultFiles.of(arguments);
    return PEER.onRanks(
        invocation,
        ranks,
        seconds,
        (comm, inC) -> {
          try (Window window = Window.allocate(comm, Shift.LARGEST)) {
            var shift = new Shift(comm, window, seconds);
            ResultTable calls = shift.calls(inC);
            List<Curve> curves = shift.curves();
            double put = shift.overMemcpy(TransferKind.PUT);
            double get = shift.overMemcpy(TransferKind.GET);
            var report = new ShiftReport(comm.transport(), ranks, curves, calls, put, get);
            return files.publishChecked(
                comm, report.text(), report.json(), report::chart, shift.wrong());
          }
        });
  }

  /**
   * The results of {@code gcl bench shift}.
   *
   * @param calls single calls with a fence
   */
  private record ShiftReport(
      String transport,
      int ranks,
      List<Curve> curves,
      ResultTable calls,
      double putOverMemcpy,
      double getOverMemcpy) {

    String text() {
      var text = new Formatter(Locale.ROOT);
      text.format("%s, averages of a transfer and its barrier%n", title());
      for (Curve curve : curves) {
        text.format("%n%s %s%n", curve.kind(), curve.direction());
        text.format("%12s %12s %18s%n", "size (bytes)", "time (us)", "bandwidth (MB/s)");
        for (SizeTime row : curve.rows()) {
          if (Double.isNaN(row.microseconds())) {
            text.format("%12d %12s %18s%n", row.bytes(), "n/a", "n/a");
          } else {
            text.format(
                "%12d %12.3f %18.1f%n", row.bytes(), row.microseconds(), row.megabytesPerSecond());
          }
        }
      }
      text.format("%nMedian microseconds of one call and its fence%n");
      text.format("%s", calls.textOfOneRound("call and bytes"));
      text.format(
          "At 8 MiB, put has %.2f and get %.2f of the speed of C's memcpy%n",
          putOverMemcpy, getOverMemcpy);
      return text.toString();
    }

    Json json() {

      return new Json()
          .put("transport", transport)
          .put("ranks", ranks)
          .put("shifts", curves.stream().map(ShiftReport::json).toList())
          .put("calls", calls.json(row -> row.json("us", "c")))
          .put("put_over_memcpy", putOverMemcpy)
          .put("get_over_memcpy", getOverMemcpy);
    }

    String chart() {
      List<Chart.Series> series = curves.stream().map(ShiftReport::series).toList();
      List<String> sizes = Shift.SIZES.stream().map(Bytes::format).toList();
      return new Chart(title(), "MB/s from each rank", sizes, series).lines();
    }

    private String title() {
      return "Shifts with -n %d on %s".formatted(ranks, transport);
    }

    private static Json json(Curve curve) {

      return new Json()
          .put("operation", curve.kind().toString())
          .put("direction", curve.direction())
          .put("rows", curve.rows().stream().map(ShiftReport::json).toList());
    }

    private static Json json(SizeTime row) {
      return new Json()
          .put("bytes", row.bytes())
          .put("us", row.microseconds())
          .put("mb_per_s", row.megabytesPerSecond());
    }

    private static Chart.Series series(Curve curve) {
      List<Double> bandwidths = curve.rows().stream().map(SizeTime::megabytesPerSecond).toList();
      return new Chart.Series(curve.kind() + " " + curve.direction(), bandwidths);
    }
  }
}
