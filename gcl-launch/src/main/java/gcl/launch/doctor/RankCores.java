package gcl.launch.doctor;

import gcl.comm.Communicator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where one rank of a job may run.
 *
 * @param cpus as Linux numbers them
 * @param nodes the NUMA nodes that those lie in
 */
record RankCores(int rank, String host, List<Integer> cpus, List<Integer> nodes) {
  private static final int MOST_OVERLAPS_NAMED = 8;

  static RankCores of(Communicator comm) {
    int[] cpus = comm.affinity();
    return new RankCores(
        comm.rank(),
        comm.host(),
        Arrays.stream(cpus).boxed().toList(),
        Arrays.stream(cpus).flatMap(RankCores::nodeOf).distinct().sorted().boxed().toList());
  }

  /**
   * Returns a table of all ranks, and which of them share CPUs or have too few.
   *
   * @param wanted the cores that each is to get
   */
  static String report(List<RankCores> all, int wanted, boolean onThreads) {
    var lines = new StringJoiner("\n");
    String row = "  %5s  %-20s %-20s %s";
    lines.add(row.formatted("rank", "host", "CPUs", "NUMA node"));
    for (RankCores each : all) {
      lines.add(
          row.formatted(
              each.rank,
              each.host,
              ranges(each.cpus),
              each.nodes.isEmpty() ? "unknown" : ranges(each.nodes)));
    }
    List<String> overlaps = overlaps(all);
    overlaps.stream().limit(MOST_OVERLAPS_NAMED).forEach(overlap -> lines.add("  " + overlap));
    if (overlaps.size() > MOST_OVERLAPS_NAMED) {
      lines.add("  so do %d more sets of ranks".formatted(overlaps.size() - MOST_OVERLAPS_NAMED));
    }
    if (overlaps.isEmpty()) {
      lines.add("  No two ranks share a CPU.");
    } else if (onThreads) {
      lines.add("  Ranks on threads are bound only if the program calls spreadOverCores().");
    } else {
      lines.add("  To give each rank its own, set CORES_PER_RANK, or BIND_TO in the profile.");
    }
    all.stream()
        .filter(each -> each.cpus.size() < wanted)
        .limit(1)
        .forEach(
            each ->
                lines.add(
                    "  CORES_PER_RANK is %d, but rank %d has %d; tell the launcher too, or let gcl start it."
                        .formatted(wanted, each.rank, each.cpus.size())));
    return lines.toString();
  }

  private static List<String> overlaps(List<RankCores> all) {
    record Cpu(String host, int number) {}
    Map<Cpu, List<Integer>> users = new LinkedHashMap<>();
    for (RankCores each : all) {
      each.cpus.forEach(
          cpu ->
              users
                  .computeIfAbsent(new Cpu(each.host, cpu), _ -> new ArrayList<>())
                  .add(each.rank));
    }
    Map<List<Integer>, List<Cpu>> shared = new LinkedHashMap<>();
    users.values().removeIf(ranks -> ranks.size() == 1);
    users.forEach((cpu, ranks) -> shared.computeIfAbsent(ranks, _ -> new ArrayList<>()).add(cpu));
    return shared.entrySet().stream()
        .map(
            entry ->
                "ranks %s overlap on CPUs %s of %s"
                    .formatted(
                        ranges(entry.getKey()),
                        ranges(entry.getValue().stream().map(Cpu::number).toList()),
                        entry.getValue().getFirst().host))
        .toList();
  }

  /** Writes numbers as Linux does, such as {@code 0-3,8}. */
  private static String ranges(List<Integer> numbers) {
    var bits = new BitSet();
    numbers.forEach(bits::set);
    var text = new StringJoiner(",");
    for (int first = bits.nextSetBit(0);
        first >= 0;
        first = bits.nextSetBit(bits.nextClearBit(first))) {
      int last = bits.nextClearBit(first) - 1;
      text.add(first == last ? Integer.toString(first) : first + "-" + last);
    }
    return text.toString();
  }

  private static IntStream nodeOf(int cpu) {
    try (Stream<Path> entries = Files.list(Path.of("/sys/devices/system/cpu/cpu" + cpu))) {
      return entries
          .map(entry -> String.valueOf(entry.getFileName()))
          .filter(name -> name.matches("node\\d+"))
          .mapToInt(name -> Integer.parseInt(name.substring("node".length())))
          .findFirst()
          .stream();
    } catch (IOException _) {
      return IntStream.empty();
    }
  }
}
