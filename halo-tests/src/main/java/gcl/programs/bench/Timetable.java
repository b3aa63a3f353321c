package gcl.programs.bench;

import gcl.launch.output.Json;
import java.util.Formatter;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The microseconds of some operations, by name.
 *
 * @param peer those of the {@link CPeer}, which may have timed some of them or none
 */
public record Timetable(Map<String, Double> times, Map<String, Double> peer) {
  /** Returns a table, with {@code heading} above the names. */
  public String text(String heading) {
    var text = new Formatter(Locale.ROOT).format("%-20s %10s", heading, "GCL4J");
    text.format("%s%n", peer.isEmpty() ? "" : " %10s %10s".formatted("C", "GCL4J / C"));
    times.forEach(
        (name, time) -> {
          text.format("%-20s %10.3f", name, time);
          inC(name).ifPresent(c -> text.format(" %10.3f %10.2f", c, time / c));
          text.format("%n");
        });
    return text.toString();
  }

  public Json json() {
    var operations = new Json();
    times.forEach(
        (name, time) -> {
          Json row = new Json().put("us", time);
          inC(name).ifPresent(c -> row.put("c_us", c).put("ratio", time / c));
          operations.put(name, row);
        });
    return operations;
  }

  private Optional<Double> inC(String operation) {
    return Optional.ofNullable(peer.get(operation));
  }
}
