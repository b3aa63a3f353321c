package gcl.programs.bench.halo;

import gcl.launch.output.ProgressLine;
import gcl.launch.start.JavaProcess;
import gcl.programs.bench.Workshop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs each of our transports, and then the other C programs, in turn with the baseline. */
final class Contest {
  /**
   * One of our transports.
   *
   * @param flags those that select it
   * @param peers the C programs that it takes turns with, beside the baseline
   */
  record Entry(String name, List<String> flags, List<String> peers) {}

  static final Entry THREADS =
      new Entry("threads", List.of("--transport=threads"), List.of(Peers.FLOOR));
  static final List<Entry> ENTRIES =
      List.of(
          THREADS,
          new Entry("mpi", List.of("--transport=mpi", "--shared-memory=on"), List.of()),
          new Entry("messages", List.of("--transport=mpi", "--shared-memory=off"), List.of()));

  private static final List<String> OTHERS = List.of(Peers.DATATYPES, Peers.PETSC);

  /** Three contestants have their fields at once, and PETSc has them twice. */
  private static final int RESIDENT_COPIES = 4;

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
    if (!race.hasRoomFor(RESIDENT_COPIES)) {
      System.err.println("gcl: the other programs are left out: memory is too short for them too");
      return false;
    }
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

  /** Runs one workload. If one of our runs fails, so does this. */
  private Scores run(Workload workload, ProgressLine progress) throws IOException {
    var scores = new Scores();
    long done = 0;
    long all = (baselineOnly ? 1 : ENTRIES.size() + 1L) * race.rounds;
    try (Lineup baseline = lineup(List.of(Peers.BASELINE), workload)) {
      for (Entry entry : baselineOnly ? List.of(THREADS) : ENTRIES) {
        var words = Stream.concat(race.paced(workload).stream(), entry.flags.stream()).toList();
        try (Lineup others = lineup(entry.peers, workload);
            var ours = new Runner(JavaProcess.likeThis(words).command())) {
          for (int round = 0; round < race.rounds; round++) {
            progress.show(workload.name(), done++, all);
            Map<String, Double> times = others.round();
            times.putAll(baseline.round());
            ours.round().forEach((name, micros) -> times.put(entry.name + " " + name, micros));
            scores.add(times);
          }
        }
      }
      try (Lineup others = lineup(baselineOnly ? List.of() : OTHERS, workload)) {
        for (int round = 0; round < race.rounds && !baselineOnly; round++) {
          progress.show(workload.name(), done++, all);
          Map<String, Double> times = baseline.round();
          times.putAll(others.round());
          scores.add(times);
        }
      }
    }
    return scores;
  }

  private Lineup lineup(List<String> names, Workload workload) {
    return new Lineup(peers, names, workload, race.seconds);
  }
}
