package gcl.programs.bench.collectives;

import gcl.launch.output.Json;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The results, with each operation's time in microseconds. */
record Table(String transport, int ranks, Map<String, Double> times, Map<String, Double> peer) {
  String text() {
    var text =
        new StringBuilder(
            "Microseconds for one operation, with -n %d on %s%n".formatted(ranks, transport));
    text.append("%-20s %10s".formatted("operation", "GCL4J"));
    text.append(peer.isEmpty() ? "\n" : " %10s %10s%n".formatted("C", "GCL4J / C"));
    times.forEach(
        (name, time) -> {
          text.append(String.format(Locale.ROOT, "%-20s %10.3f", name, time));
          inC(name)
              .ifPresent(
                  c -> text.append(String.format(Locale.ROOT, " %10.3f %10.2f", c, time / c)));
          text.append('\n');
        });
    return text.toString();
  }

  Json json() {
    var operations = new Json();
    times.forEach(
        (name, time) -> {
          Json row = new Json().put("us", time);
          inC(name).ifPresent(c -> row.put("c_us", c).put("ratio", time / c));
          operations.put(name, row);
        });
    return new Json().put("transport", transport).put("ranks", ranks).put("operations", operations);
  }

  private Optional<Double> inC(String operation) {
    return Optional.ofNullable(peer.get(operation));
  }
}
