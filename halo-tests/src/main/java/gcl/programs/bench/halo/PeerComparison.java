package gcl.programs.bench.halo;

import gcl.launch.output.ProgressLine;
import gcl.launch.start.JavaProcess;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.PacedJob;
import gcl.programs.bench.ResultTable;
import gcl.programs.bench.ResultTable.Row;
import gcl.programs.bench.halo.PeerPrograms.PeerJobs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs each of our transports, and then the other C programs, in turn with the baseline. */
record PeerComparison(PeerPrograms peers, BenchOptions options, boolean baselineOnly) {
  /**
   * One of our transports.
   *
   * @param flags those that select it
   * @param peers the C programs that it takes turns with, beside the baseline
   */
  record TransportChoice(String name, List<String> flags, List<String> peers) {}

  static final TransportChoice THREADS =
      new TransportChoice("threads", List.of("--transport=threads"), List.of(PeerPrograms.FLOOR));
  static final List<TransportChoice> TRANSPORTS =
      List.of(
          THREADS,
          new TransportChoice(
              "mpi", List.of("--transport=mpi", "--shared-memory=on"), List.of(PeerPrograms.FLOOR)),
          new TransportChoice(
              "messages", List.of("--transport=mpi", "--shared-memory=off"), List.of()));

  private static final List<String> OTHERS = List.of(PeerPrograms.DATATYPES, PeerPrograms.PETSC);

  /** Three jobs have their fields at once, and PETSc has them twice. */
  private static final int RESIDENT_COPIES = 4;

  /**
   * Runs and publishes the comparison, or returns false, with a notice, if there are no peers to be
   * had.
   */
  static boolean tryRun(BenchOptions options, boolean baselineOnly) {
    if (!options.hasRoomFor(RESIDENT_COPIES)) {
      System.err.println("gcl: the other programs are left out: memory is too short for them too");
      return false;
    }
    boolean started = false;
    try (var builder = new CBuilder();
        var progress = ProgressLine.of(0)) {
      var comparison = new PeerComparison(new PeerPrograms(builder), options, baselineOnly);
      started = true;
      var results = new ResultTable();
      for (Workload workload : options.workloads) {
        comparison.run(workload, results.row(workload.name()), progress);
      }
      progress.wipe();
      options.publish(new HaloReport(THREADS.name(), results));
      return true;
    } catch (IOException e) {
      if (started) {
        throw new UncheckedIOException("the benchmark cannot run", e);
      }
      System.err.println("gcl: the other programs are left out: " + e.getMessage());
      return false;
    }
  }

  /** Runs one workload. If one of our runs fails, so does this. */
  private void run(Workload workload, Row row, ProgressLine progress) throws IOException {

    long done = 0;
    long all = (baselineOnly ? 1 : TRANSPORTS.size() + 1L) * options.rounds;
    try (PeerJobs baseline = start(List.of(PeerPrograms.BASELINE), workload)) {
      for (TransportChoice choice : baselineOnly ? List.of(THREADS) : TRANSPORTS) {
        var words = Stream.concat(options.paced(workload).stream(), choice.flags.stream()).toList();
        try (PeerJobs others = start(choice.peers, workload);
            var ours = new PacedJob(JavaProcess.likeThis(words).command())) {
          for (int round = 0; round < options.rounds; round++) {
            progress.show(workload.name(), done++, all);
            Map<String, Double> times = others.round();
            times.putAll(baseline.round());
            ours.round().forEach((name, micros) -> times.put(choice.name + " " + name, micros));
            row.add(times);
          }
        }
      }
      // Those programs fill ghosts from the nearest rank alone.
      boolean withOthers = !baselineOnly && workload.order().stream().noneMatch(workload::isWide);
      try (PeerJobs others = start(withOthers ? OTHERS : List.of(), workload)) {
        for (int round = 0; round < options.rounds && withOthers; round++) {
          progress.show(workload.name(), done++, all);
          Map<String, Double> times = baseline.round();
          times.putAll(others.round());
          row.add(times);
        }
      }
    }
  }

  private PeerJobs start(List<String> names, Workload workload) {
    return peers.startAll(names, workload, options.seconds);
  }
}
