package gcl.programs.bench.halo;

import gcl.internal.os.Bytes;
import gcl.internal.os.FreeMemory;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.programs.bench.BenchFlags;
import gcl.programs.bench.PacedJob;
import gcl.programs.bench.ResultFiles;
import java.util.ArrayList;
import java.util.List;

/** What one call of {@code gcl bench halo} asks to be timed, and where the results go. */
final class BenchOptions {
  static final Flag ROUNDS = BenchFlags.ROUNDS.withDefault(9);
  static final Flag MILLIS = BenchFlags.MILLIS.withDefault(20);
  static final Flag OVERLAP =
      Flag.of(
          "overlap",
          "also time begin plus end around 10 ms of work, with neighbours on time and 5 ms late");

  final List<Workload> workloads;
  final int ranks;
  final int rounds;
  final double seconds;
  final boolean overlap;
  final ResultFiles files;
  private final Arguments arguments;

  BenchOptions(Invocation invocation) {
    arguments = invocation.arguments();
    workloads = WorkloadFlags.read(arguments);
    ranks = workloads.getFirst().ranks().ranks();
    rounds = arguments.count(ROUNDS);
    seconds = arguments.count(MILLIS) / 1e3;
    overlap = arguments.has(OVERLAP);
    files = ResultFiles.of(arguments);
    if (invocation.ranks().orElse(ranks) != ranks) {
      throw new IllegalArgumentException(
          "the workload has %d ranks, not %d; give --grid a process grid of that many"
              .formatted(ranks, invocation.ranks().orElse(0)));
    }
    workloads.forEach(workload -> requireRoom(workload, invocation.onThreads() ? ranks : 1));
  }

  /** Returns the words after {@code gcl} that make a {@link PacedJob} of one workload. */
  List<String> paced(Workload workload) {
    var words =
        new ArrayList<>(
            List.of(
                "bench", "halo", PacedJob.PACED + "", MILLIS + "=" + Math.round(seconds * 1e3)));
    words.addAll(WorkloadFlags.select(workload, arguments));
    words.addAll(CommonFlags.settingsIn(arguments));
    if (overlap) {
      words.add(OVERLAP.toString());
    }
    return words;
  }

  /** Returns whether this host could hold so many copies of any workload's fields. */
  boolean hasRoomFor(int copies) {
    double most = workloads.stream().mapToDouble(Workload::fieldBytes).max().orElseThrow();
    return most * ranks * copies <= (double) FreeMemory.bytes();
  }

  void publish(HaloReport report) {
    files.publish(report.text(), report.json(), report::chart);
  }

  private static void requireRoom(Workload workload, int ranksHere) {
    workload.grid().decompose(workload.ranks().ranks());
    long needed = (long) (workload.fieldBytes() * ranksHere);
    long free =
        workload.arrays()
            ? Math.min(Runtime.getRuntime().maxMemory(), FreeMemory.bytes())
            : FreeMemory.bytes();
    if (needed > free) {
      throw new IllegalArgumentException(
          "the fields need %s but only %s is free; ask for fewer cells or fields"
              .formatted(Bytes.format(needed), Bytes.format(free)));
    }
  }
}
