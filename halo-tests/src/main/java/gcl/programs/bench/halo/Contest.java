package gcl.programs.bench.halo;

import gcl.launch.output.ProgressLine;
import gcl.programs.bench.Workshop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs each of our transports, and then the other C programs, in turn with the baseline. A ratio is
 * thus of times that lie a second apart, so a machine whose speed drifts treats both alike.
 */
final class Contest {
  /**
   * One of our transports.
   *
   * @param flags those that select it
   * @param peers the C programs that it takes turns with
   */
  record Entry(String name, List<String> flags, List<String> peers) {}

  static final Entry THREADS =
      new Entry("threads", List.of("--transport=threads"), List.of(Peers.FLOOR, Peers.BASELINE));
  static final List<Entry> ENTRIES =
      List.of(
          THREADS,
          new Entry(
              "mpi", List.of("--transport=mpi", "--shared-memory=on"), List.of(Peers.BASELINE)),
          new Entry(
              "messages",
              List.of("--transport=mpi", "--shared-memory=off"),
              List.of(Peers.BASELINE)));

  private static final List<String> OTHERS = List.of(Peers.DATATYPES, Peers.BASELINE, Peers.PETSC);

  private final Peers peers;
  private final int rounds;
  private final double seconds;

  Contest(Workshop workshop, int rounds, double seconds) throws IOException {
    this.peers = new Peers(workshop);
    this.rounds = rounds;
    this.seconds = seconds;
  }

  /**
   * Runs one workload. If one of our runs fails, so does this; a peer that fails is left out.
   *
   * @param command the words after {@code gcl} that make a {@link Runner} of it
   */
  Scores run(Workload workload, List<String> command, ProgressLine progress) throws IOException {
    var scores = new Scores();
    List<String> running = new ArrayList<>(peers.names());
    long done = 0;
    long all = (ENTRIES.size() + 1L) * rounds;
    for (Entry entry : ENTRIES) {
      try (var runner =
          new Runner(Stream.concat(command.stream(), entry.flags.stream()).toList())) {
        for (int round = 0; round < rounds; round++) {
          progress.show(workload.name(), done++, all);
          Map<String, Double> times = time(entry.peers, running, workload);
          runner.round().forEach((name, micros) -> times.put(entry.name + " " + name, micros));
          scores.add(times);
        }
      }
    }
    for (int round = 0; round < rounds; round++) {
      progress.show(workload.name(), done++, all);
      scores.add(time(OTHERS, running, workload));
    }
    return scores;
  }

  /** Times those of these peers that are still running, and takes out any that fails. */
  private Map<String, Double> time(List<String> names, List<String> running, Workload workload) {
    Map<String, Double> times = new LinkedHashMap<>();
    for (String peer : names.stream().filter(running::contains).toList()) {
      try {
        times.put(peer, peers.time(peer, workload, seconds));
      } catch (IOException e) {
        running.remove(peer);
        System.err.printf(
            "gcl: %s is left out of %s: %s%n",
            peer, workload.name(), String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
      }
    }
    return times;
  }
}
