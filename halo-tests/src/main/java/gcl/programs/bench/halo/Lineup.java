package gcl.programs.bench.halo;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Some C programs, started on one workload. One that fails is left out, with a notice. */
final class Lineup implements AutoCloseable {
  private final Workload workload;
  private final Map<String, PacedJob> jobs = new LinkedHashMap<>();

  Lineup(Peers peers, List<String> names, Workload workload, double seconds) {
    this.workload = workload;
    for (String name : names.stream().filter(peers.names()::contains).toList()) {
      try {
        jobs.put(name, peers.start(name, workload, seconds));
      } catch (IOException e) {
        leaveOut(name, e);
      }
    }
  }

  /** Returns the microseconds of each program in one more round. */
  Map<String, Double> round() {
    Map<String, Double> times = new LinkedHashMap<>();
    new LinkedHashMap<>(jobs)
        .forEach(
            (name, job) -> {
              try {
                job.round().values().forEach(micros -> times.put(name, micros));
              } catch (IOException e) {
                leaveOut(name, e);
              }
            });
    return times;
  }

  @Override
  public void close() {
    jobs.values().forEach(PacedJob::close);
  }

  private void leaveOut(String name, IOException cause) {
    System.err.printf("gcl: %s is left out of %s: %s%n", name, workload.name(), cause.getMessage());
    PacedJob job = jobs.remove(name);
    if (job != null) {
      job.close();
    }
  }
}
