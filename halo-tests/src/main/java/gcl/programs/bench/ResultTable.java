package gcl.programs.bench;

import gcl.launch.output.Json;
import gcl.programs.Statistics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Formatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * A benchmark's figures: a row for each workload or operation, a column for each variant that is
 * timed, and in each cell a figure for each round. Rows and columns keep the order of first use.
 */
public final class ResultTable {
  // The columns of a table that compares the library with one other program or loop.
  public static final String OURS = "ours";
  public static final String PEER = "peer";

  /** The rounds of one workload or operation. */
  public static final class Row {
    private final List<Map<String, Double>> rounds = new ArrayList<>();

    /** Adds a round: the figures, by column, of variants that ran right after each other. */
    public void add(Map<String, Double> round) {
      rounds.add(round);
    }

    /** Adds a round of the library and its one peer. */
    public void add(double ours, double peer) {
      add(Map.of(OURS, ours, PEER, peer));
    }

    public List<String> columns() {
      return rounds.stream().flatMap(round -> round.keySet().stream()).distinct().toList();
    }

    public boolean has(String column) {
      return !values(column).isEmpty();
    }

    public List<Double> values(String column) {
      return rounds.stream().map(round -> round.get(column)).filter(Objects::nonNull).toList();
    }

    public double median(String column) {
      return statistics(column).median();
    }

    public Statistics statistics(String column) {
      return Statistics.of(values(column));
    }

    /**
     * Divides one column by another in each round that has both, so that a machine whose speed
     * drifts treats both alike. With no such round the ratio is NaN.
     */
    public Statistics ratio(String above, String below) {
      List<Double> ratios =
          rounds.stream()
              .map(r -> r.getOrDefault(above, Double.NaN) / r.getOrDefault(below, Double.NaN))
              .filter(ratio -> !ratio.isNaN())
              .toList();
      return Statistics.of(ratios.isEmpty() ? List.of(Double.NaN) : ratios);
    }

    /** Returns the medians, under names such as {@code us}, {@code c_us} and {@code ratio}. */
    public Json json(String unit, String peer) {
      Json json = new Json().put(unit, median(OURS));
      if (has(PEER)) {
        json.put(peer + "_" + unit, median(PEER)).put("ratio", ratio(OURS, PEER).median());
      }
      return json;
    }
  }

  private final Map<String, Row> rows = new LinkedHashMap<>();
  private boolean withC;

  /** Returns a row, which is empty at first. */
  public Row row(String name) {
    return rows.computeIfAbsent(name, _ -> new Row());
  }

  /** Adds a row that has been filled elsewhere. */
  public void put(String name, Row row) {
    rows.put(name, row);
  }

  public Map<String, Row> rows() {
    return Collections.unmodifiableMap(rows);
  }

  /** Adds an operation's only round, with the time of the {@link CPeer} if that has one. */
  public void addOnce(String name, double micros, Map<String, Double> inC) {
    withC |= !inC.isEmpty();
    Double peer = inC.get(name);
    row(name).add(peer == null ? Map.of(OURS, micros) : Map.of(OURS, micros, PEER, peer));
  }

  /** Returns an object with a member for each row. */
  public Json json(Function<Row, Json> member) {
    var json = new Json();
    rows.forEach((name, row) -> json.put(name, member.apply(row)));
    return json;
  }

  /** Returns the medians of the library and its peer, with the range of the rounds' ratios. */
  public String textOfRounds(String rowPrefix, String peer) {
    var text = new Formatter(Locale.ROOT);
    text.format("%-24s %12s %12s %8s  %s%n", "", "GCL4J", peer, "ratio", "least to most");
    rows.forEach(
        (name, row) -> {
          Statistics ratio = row.ratio(OURS, PEER);
          text.format("%-24s %12.1f %12.1f", rowPrefix + name, row.median(OURS), row.median(PEER));
          text.format(" %8.2f  %.2f to %.2f%n", ratio.median(), ratio.min(), ratio.max());
        });
    return text.toString();
  }

  /** Returns what {@link #addOnce} has added, with {@code heading} above the names. */
  public String textOfOneRound(String heading) {
    var text = new Formatter(Locale.ROOT).format("%-20s %10s", heading, "GCL4J");
    text.format("%s%n", withC ? " %10s %10s".formatted("C", "GCL4J / C") : "");
    rows.forEach(
        (name, row) -> {
          text.format("%-20s %10.3f", name, row.median(OURS));
          if (row.has(PEER)) {
            text.format(" %10.3f %10.2f", row.median(PEER), row.ratio(OURS, PEER).median());
          }
          text.format("%n");
        });
    return text.toString();
  }
}
