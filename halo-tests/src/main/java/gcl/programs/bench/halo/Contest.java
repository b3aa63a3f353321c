package gcl.programs.bench.halo;

import gcl.launch.output.ProgressLine;
import gcl.launch.start.JavaProcess;
import gcl.programs.bench.Workshop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs our transports and the C programs in turn, round after round, so that a machine whose speed
 * drifts treats all alike. Each of our runs is this command again, in a process of its own.
 */
final class Contest {
  /** One of our transports: its name in the results, and the flags that select it. */
  record Entry(String name, List<String> flags) {}

  static final Entry THREADS = new Entry("threads", List.of("--transport=threads"));
  static final Entry MPI = new Entry("mpi", List.of("--transport=mpi", "--shared-memory=on"));
  static final Entry MESSAGES =
      new Entry("messages", List.of("--transport=mpi", "--shared-memory=off"));
  static final List<Entry> ENTRIES = List.of(THREADS, MPI, MESSAGES);

  private final Workshop workshop;
  private final Peers peers;
  private final int rounds;
  private final double seconds;

  Contest(Workshop workshop, int rounds, double seconds) throws IOException {
    this.workshop = workshop;
    this.peers = new Peers(workshop);
    this.rounds = rounds;
    this.seconds = seconds;
  }

  /**
   * Runs one workload. If one of our runs fails, so does this; a peer that fails is left out.
   *
   * @param command the words after {@code gcl} that run one round of it and print plain times
   */
  Scores run(Workload workload, List<String> command, ProgressLine progress) throws IOException {
    var scores = new Scores();
    List<String> running = peers.names();
    for (int round = 0; round < rounds; round++) {
      for (Entry entry : ENTRIES) {
        progress.show(
            workload.name(),
            (long) round * ENTRIES.size() + ENTRIES.indexOf(entry),
            (long) rounds * ENTRIES.size());
        runOurs(entry, command, scores);
        if (entry.equals(THREADS)) {
          running = running.stream().filter(peer -> runPeer(peer, workload, scores)).toList();
        }
      }
    }
    return scores;
  }

  private void runOurs(Entry entry, List<String> command, Scores scores) throws IOException {
    List<String> words = new ArrayList<>(command);
    words.addAll(entry.flags());
    for (String line : workshop.run(JavaProcess.likeThis(words).command()).lines().toList()) {
      String[] parts = line.split("\t", -1);
      if (parts.length == 3) {
        scores.add(parts[1].replaceFirst("^\\S+", entry.name()), Double.parseDouble(parts[2]));
      }
    }
  }

  private boolean runPeer(String peer, Workload workload, Scores scores) {
    try {
      scores.add(peer, peers.time(peer, workload, seconds));
      return true;
    } catch (IOException e) {
      System.err.printf(
          "gcl: %s is left out of %s: %s%n",
          peer, workload.name(), String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
      return false;
    }
  }
}
