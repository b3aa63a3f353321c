package gcl.programs.bench.halo;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Some C programs, started on one workload. One that cannot start is left out, with a notice. */
final class Lineup implements AutoCloseable {
  private final Map<String, Runner> runners = new LinkedHashMap<>();

  Lineup(Peers peers, List<String> names, Workload workload, double seconds) {
    for (String name : names.stream().filter(peers.names()::contains).toList()) {
      try {
        runners.put(name, peers.start(name, workload, seconds));
      } catch (IOException e) {
        System.err.printf("gcl: %s is left out of %s: %s%n", name, workload.name(), e.getMessage());
      }
    }
  }

  /** Returns the microseconds of each program in one more round. */
  Map<String, Double> round() throws IOException {
    Map<String, Double> times = new LinkedHashMap<>();
    for (Map.Entry<String, Runner> runner : runners.entrySet()) {
      runner.getValue().round().values().forEach(micros -> times.put(runner.getKey(), micros));
    }
    return times;
  }

  @Override
  public void close() throws IOException {
    for (Runner runner : runners.values()) {
      runner.close();
    }
  }
}
