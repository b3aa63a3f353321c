package gcl.programs.commtest;

import static java.util.stream.Collectors.joining;

import gcl.internal.os.Bytes;
import gcl.programs.RunLocation;
import gcl.programs.Statistics;
import gcl.programs.commtest.CommTestResults.Timing;
import gcl.programs.commtest.CommTestSetup.TaskLayout;
import gcl.programs.commtest.Validator.WrongCells;
import java.util.ArrayList;
import java.util.Formatter;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.stream.IntStream;

/** The text that a user reads: a screen for a few ranks, and a few screens for thousands. */
final class TextReport {
  private static final int MOST_TASK_ROWS = 32;
  private static final int MOST_STATUS_LINES = 64;
  private static final int MOST_MESSAGE_SIZES = 4;

  private final CommTestResults results;
  private final CommTestSetup setup;
  private final Formatter text = new Formatter(Locale.ROOT);

  private TextReport(CommTestResults results) {
    this.results = results;
    this.setup = results.setup();
  }

  static String of(CommTestResults results) {
    var report = new TextReport(results);
    report.settings();
    report.tasks();
    report.statusLines();
    results.timings().forEach(report::timing);
    report.conclusion();
    return report.text.toString();
  }

  private void settings() {
    Domain domain = setup.domain();
    RunLocation location = results.location();
    var grid = setup.decomposition().processGrid();
    text.format(
        "CommTest on %s (%d x %d%s), transport %s, device %s%n",
        count(setup.ranks(), "rank"),
        grid.x(),
        grid.y(),
        domain.globe().tiles() > 1 ? " blocks in each tile" : "",
        location.transport(),
        location.device());
    if (!location.deviceName().isEmpty()) {
      text.format(
          "  GCL runs on %s in the mode %s; FORTRAN runs on the host%n",
          location.deviceName(), location.mode());
    }
    text.format(
        "  ie %d, je %d, ke %d%s; nblines %d, nbl_exchg %d; %s%n",
        domain.ie(),
        domain.je(),
        domain.ke(),
        domain.slice() ? " (an x-z slice)" : "",
        domain.nblines(),
        domain.exchanged(),
        periodicity(domain));
    text.format(
        "  %s of %s in %s precision%s: %s of fields%n",
        count(setup.handlers(), "handler"),
        count(setup.tracersPerHandler(), "tracer"),
        setup.precision(),
        setup.random() ? ", random" : "",
        Bytes.format((long) MemoryEstimate.fields(setup)));
    setup.notice().ifPresent(notice -> text.format("  Notice: %s.%n", notice));
  }

  private static String periodicity(Domain domain) {
    if (domain.globe() != Globe.NONE) {
      return (domain.periodicX() ? "periodic in x, with " : "") + domain.globe();
    }
    if (domain.periodicX()) {
      return domain.periodicY() ? "periodic in x and y" : "periodic in x";
    }
    return domain.periodicY() ? "periodic in y" : "not periodic";
  }

  private void tasks() {
    var rows = new ArrayList<List<String>>();
    rows.add(List.of("task", "cart-pos", "cart-neigh", "i-pos", "j-pos", "local ie, je", "host"));
    List<Subdomain> all = setup.subdomains().all();
    int hidden = all.size() > MOST_TASK_ROWS ? all.size() - MOST_TASK_ROWS / 2 : 0;
    for (int n = 0; n < all.size(); n++) {
      if (hidden > 0 && n == MOST_TASK_ROWS / 4) {
        rows.add(List.of("...", "", "", "", "", "", "(" + hidden + " more in --json)"));
        n += hidden;
      }
      Subdomain subdomain = all.get(n);
      int rank = subdomain.rank();
      TaskLayout task = setup.task(subdomain);
      rows.add(
          List.of(
              n
                  + (setup.domain().globe().tiles() > 1
                      ? " (tile %d, rank %d)".formatted(subdomain.tile(), rank)
                      : ""),
              join(task.coordinates(), ", "),
              join(task.neighbours(), ", "),
              join(task.ipos(), " - "),
              join(task.jpos(), " - "),
              join(task.size(), ", "),
              results.hosts().get(rank)));
    }
    String format =
        IntStream.range(0, rows.getFirst().size() - 1)
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(1))
            .mapToObj(width -> "%-" + width + "s   ")
            .collect(joining("", "", "%s%n"));
    text.format("%n");
    rows.forEach(row -> text.format(format, row.toArray()));
  }

  /** Gives each rank a line, or in a large job each run of ranks that fared alike. */
  private void statusLines() {
    List<WrongCells> findings = results.findings();
    text.format("%n");
    int rank = 0;
    for (int line = 0; line < MOST_STATUS_LINES && rank < findings.size(); line++) {
      int first = rank;
      boolean validated = findings.get(first).validated();
      long wrong = 0;
      do {
        wrong += findings.get(rank++).count();
      } while (findings.size() > MOST_STATUS_LINES
          && rank < findings.size()
          && findings.get(rank).validated() == validated);
      text.format(
          "ID: %s %s%n",
          rank - first == 1 ? Integer.toString(first) : first + " to " + (rank - 1),
          validated ? "validated" : "FAILED with " + count(wrong, "wrong cell"));
    }
    if (rank < findings.size()) {
      long failed = findings.stream().skip(rank).filter(found -> !found.validated()).count();
      text.format("Of the other %s, %d failed.%n", count(findings.size() - rank, "rank"), failed);
    }
  }

  private void timing(Timing timing) {
    text.format(
        "%n%-14s%11s%11s%11s%11s   seconds in %s, over the ranks%n",
        timing.scheme() + " TIMES", "mean", "std dev", "min", "max", count(timing.steps(), "step"));
    for (var phase : timing.phases().entrySet()) {
      Statistics spread = phase.getValue();
      text.format(
          "  %-12s%11.6f%11.6f%11.6f%11.6f%n",
          phase.getKey(), spread.mean(), spread.deviation(), spread.min(), spread.max());
    }
    int slowest = timing.slowestRank();
    text.format(
        "  one step    %s (median); bandwidth %.2f GB/s; slowest is rank %d on %s%n",
        duration(timing.stepSeconds()),
        timing.bandwidth(setup.handlers()) / 1e9,
        slowest,
        results.hosts().get(slowest));
    text.format(
        "  per handler %s between ranks, %s within them; %s%n",
        Bytes.format(timing.sentBytes()),
        Bytes.format(timing.localBytes()),
        messages(timing.messages()));
    text.format("  route       %s%n", timing.route());
  }

  private static String messages(SortedMap<Long, Long> counts) {
    String all = count(counts.values().stream().mapToLong(Long::longValue).sum(), "message");
    if (counts.isEmpty()) {
      return all;
    }
    String smallest = all + " of " + Bytes.format(counts.firstKey());
    if (counts.size() == 1) {
      return smallest;
    }
    if (counts.size() > MOST_MESSAGE_SIZES) {
      return smallest + " to " + Bytes.format(counts.lastKey());
    }
    return counts.entrySet().stream()
        .map(size -> size.getValue() + " of " + size.getKey() + " B")
        .collect(joining(", ", all + ": ", ""));
  }

  private void conclusion() {
    text.format("%n");
    if (!results.validated()) {
      text.format("Validation FAILED.%n");
      return;
    }
    text.format("Every cell is right.");
    results.speedUp().ifPresent(ratio -> text.format(" Speed-up of GCL over FORTRAN: %.2f", ratio));
    text.format("%n");
  }

  /** Returns the first few wrong cells, taken from as many ranks as can be. */
  static String wrongCells(CommTestResults results) {
    var lines = new ArrayList<String>();
    for (int n = 0; n < Validator.CELLS_NAMED; n++) {
      for (WrongCells findings : results.findings()) {
        if (n < findings.first().size() && lines.size() < Validator.CELLS_NAMED) {
          lines.add("  " + findings.first().get(n));
        }
      }
    }
    return "gcl: %s over the checked steps; positions (i, j, k) count from 1, boundary lines included%n%s"
        .formatted(count(results.wrongCells(), "wrong cell"), String.join("\n", lines));
  }

  static String count(long number, String thing) {
    return number + " " + thing + (number == 1 ? "" : "s");
  }

  private static String duration(double seconds) {
    return seconds < 0.01
        ? String.format(Locale.ROOT, "%.1f us", seconds * 1e6)
        : String.format(Locale.ROOT, "%.2f ms", seconds * 1e3);
  }

  private static String join(List<Integer> numbers, String separator) {
    return numbers.stream().map(String::valueOf).collect(joining(separator));
  }
}
