package gcl.programs.bench.stencil;

import static gcl.programs.bench.ResultTable.OURS;
import static gcl.programs.bench.ResultTable.PEER;
import static gcl.programs.bench.stencil.KernelComparison.PLAIN;

import gcl.geometry.Box;
import gcl.launch.command.ExitStatus;
import gcl.launch.output.Json;
import gcl.programs.Statistics;
import gcl.programs.bench.Comparison;
import gcl.programs.bench.ResultTable.Row;
import java.util.Formatter;
import java.util.Locale;
import java.util.Map;

/** The results of one JVM, by the name of their row. A speed is C's time over ours. */
record StencilReport(Map<String, Comparison> rows) {
  static final String WORKLOADS = "workloads";
  static final String SPEED = "speed";
  static final String PLAIN_SPEED = "plain_speed";

  private static final String LINE = "%-18s %12s %10s %10s %6s %14s %11s %10s %6s%n";

  String text() {
    var text = new Formatter(Locale.ROOT);
    text.format("Microseconds for a step. A speed is C's time over Java's, so higher is better.%n");
    text.format(
        LINE,
        "",
        "cells",
        "C",
        "stencil",
        "speed",
        "least to most",
        "plain loop",
        "C vectors",
        "bits");
    rows.forEach(
        (name, result) -> {
          Row row = result.microseconds();
          Statistics speed = row.ratio(PEER, OURS);
          text.format(
              LINE,
              name,
              cells(result.cells()),
              decimals(1, row.median(PEER)),
              decimals(1, row.median(OURS)),
              decimals(2, speed.median()),
              decimals(2, speed.min()) + " to " + decimals(2, speed.max()),
              row.has(PLAIN) ? decimals(2, row.ratio(PEER, PLAIN).median()) : "-",
              result.vectorBits() > 0 ? result.vectorBits() + " bits" : "none",
              result.sameBits() ? "same" : "wrong");
        });
    return text.toString();
  }

  Json json() {
    var workloads = new Json();
    rows.forEach((name, result) -> workloads.put(name, json(result)));
    return new Json().put(WORKLOADS, workloads);
  }

  /** A speed counts only against C that has the same bits and is vectorised. */
  ExitStatus status() {
    if (!rows.values().stream().allMatch(Comparison::sameBits)) {
      return ExitStatus.WRONG_RESULT;
    }
    boolean vectorised = rows.values().stream().allMatch(result -> result.vectorBits() > 0);
    return vectorised ? ExitStatus.SUCCESS : ExitStatus.FAILURE;
  }

  private static Json json(Comparison result) {
    Row row = result.microseconds();
    Json json =
        new Json()
            .put("cells", cells(result.cells()))
            .put("us", row.median(OURS))
            .put("c_us", row.median(PEER))
            .put(SPEED, row.ratio(PEER, OURS).median());
    if (row.has(PLAIN)) {
      json.put("plain_us", row.median(PLAIN)).put(PLAIN_SPEED, row.ratio(PEER, PLAIN).median());
    }
    return json.put("c_vector_bits", result.vectorBits()).put("same_bits", result.sameBits());
  }

  private static String cells(Box box) {
    return box.x1() + "x" + box.y1() + "x" + box.z1();
  }

  private static String decimals(int places, double value) {
    return String.format(Locale.ROOT, "%." + places + "f", value);
  }
}
