package gcl.programs.bench.halo;

import gcl.launch.output.ProgressLine;
import gcl.programs.bench.Workshop;
import java.io.IOException;
import java.io.UncheckedIOException;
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
  private final Race race;
  private final boolean baselineOnly;

  private Contest(Workshop workshop, Race race, boolean baselineOnly) throws IOException {
    this.peers = new Peers(workshop);
    this.race = race;
    this.baselineOnly = baselineOnly;
  }

  /**
   * Runs and publishes a race, or returns false, with a notice, if there are no peers to be had.
   */
  static boolean hold(Race race, boolean baselineOnly) {
    boolean started = false;
    try (var workshop = new Workshop();
        var progress = ProgressLine.of(0)) {
      var contest = new Contest(workshop, race, baselineOnly);
      started = true;
      Map<String, Scores> results = new LinkedHashMap<>();
      for (Workload workload : race.workloads) {
        results.put(workload.name(), contest.run(workload, progress));
      }
      progress.wipe();
      race.publish(new Standings(THREADS.name(), results));
      return true;
    } catch (IOException e) {
      if (started) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
      System.err.println("gcl: the other programs are left out: " + e.getMessage());
      return false;
    }
  }

  /** Runs one workload. If one of our runs fails, so does this; a peer that fails is left out. */
  private Scores run(Workload workload, ProgressLine progress) throws IOException {
    var scores = new Scores();
    List<String> running = new ArrayList<>(peers.names());
    long done = 0;
    long all = (baselineOnly ? 1 : ENTRIES.size() + 1L) * race.rounds;
    for (Entry entry : baselineOnly ? List.of(THREADS) : ENTRIES) {
      try (var runner =
          new Runner(Stream.concat(race.paced(workload).stream(), entry.flags.stream()).toList())) {
        for (int round = 0; round < race.rounds; round++) {
          progress.show(workload.name(), done++, all);
          Map<String, Double> times = time(entry.peers, running, workload);
          runner.round().forEach((name, micros) -> times.put(entry.name + " " + name, micros));
          scores.add(times);
        }
      }
    }
    for (int round = 0; round < race.rounds && !baselineOnly; round++) {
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
        times.put(peer, peers.time(peer, workload, race.seconds));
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
