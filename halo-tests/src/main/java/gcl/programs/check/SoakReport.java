package gcl.programs.check;

import static gcl.programs.check.CheckReport.print;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.halo.Route;
import gcl.internal.os.Bytes;
import gcl.launch.output.Json;
import gcl.launch.output.JsonFile;
import gcl.programs.check.SoakRound.StepForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What a soak counts, prints and writes. All ranks call it, and rank 0 prints. */
final class SoakReport {
  private static final int LINES = 10;
  private static final double LONGEST_SILENCE = 300;
  private static final String COLUMNS = "%9s %8s %12s %11s %11s %9s";

  private final Communicator world;
  private final int seconds;
  private final int seed;
  private final Map<Route, Long> byRoute = new EnumMap<>(Route.class);
  private final Map<StepForm, Long> byForm = new EnumMap<>(StepForm.class);
  private final List<Json> samples = new ArrayList<>();
  private long rounds;
  private long exchanges;
  private double due;

  SoakReport(Communicator world, int seconds, int seed) {
    this.world = world;
    this.seconds = seconds;
    this.seed = seed;
    print(world, "Soaking %s for %d s, from seed %d", CheckReport.job(world), seconds, seed);
    print(world, COLUMNS, "seconds", "rounds", "exchanges", "live heap", "resident", "mappings");
  }

  /** Counts an exchange, once for all its ranks. */
  void count(Route route, StepForm form) {
    exchanges++;
    byRoute.merge(route, 1L, Long::sum);
    byForm.merge(form, 1L, Long::sum);
  }

  /** Counts a round, and now and then measures the memory and prints a line. Collective. */
  void after(double elapsed, boolean failed) {
    rounds++;
    if (elapsed < due && elapsed < seconds && !failed) {
      return;
    }
    due = elapsed + Math.min((double) seconds / LINES, LONGEST_SILENCE);
    MemoryUse use = MemoryUse.measure(world);
    print(
        world,
        COLUMNS,
        String.format(Locale.ROOT, "%.1f", elapsed),
        rounds,
        exchanges,
        Bytes.format(use.heap()),
        Bytes.format(use.resident()),
        use.mappings());
    samples.add(
        new Json()
            .put("seconds", elapsed)
            .put("exchanges", exchanges)
            .put("heap_bytes", use.heap())
            .put("resident_bytes", use.resident())
            .put("mappings", use.mappings()));
  }

  void end(String failure, Optional<JsonFile> file) {
    if (world.rank() != 0) {
      return;
    }
    print(world, "routes: %s; forms: %s", counts(byRoute), counts(byForm));
    Json json =
        CheckReport.json(world, seed)
            .put("rounds", rounds)
            .put("exchanges", exchanges)
            .put("routes", byRoute)
            .put("forms", byForm)
            .put("memory", samples)
            .put("passed", failure.isEmpty());
    if (failure.isEmpty()) {
      print(world, "%d exchanges, and no wrong cell", exchanges);
    } else {
      System.err.println("gcl: the soak failed on " + failure);
      json.put("failure", failure);
    }
    file.ifPresent(target -> target.write(json));
  }

  private static String counts(Map<?, Long> counts) {
    return String.join(
        ", ", counts.entrySet().stream().map(e -> e.getValue() + " " + e.getKey()).toList());
  }

  /**
   * The memory of a job's largest process, just after a garbage collection. What only Linux tells
   * is 0 elsewhere.
   *
   * @param heap the bytes of live objects
   * @param resident the bytes in RAM, which include the JIT's code and the heap's spare room
   * @param mappings the regions of the address space, of which a process may only have so many
   */
  private record MemoryUse(long heap, long resident, long mappings) {
    /** Collective. */
    static MemoryUse measure(Communicator comm) {
      boolean measuresProcess = comm.rank() == 0 || !comm.transport().equals("threads");
      comm.barrier();
      long[] use = measuresProcess ? ofThisProcess() : new long[3];
      comm.allReduce(Span.of(use), Reduction.MAX);
      return new MemoryUse(use[0], use[1], use[2]);
    }

    private static long[] ofThisProcess() {
      System.gc();
      long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
      long kib =
          lines("status").stream()
              .filter(line -> line.startsWith("VmRSS:"))
              .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
              .sum();
      return new long[] {heap, kib << 10, lines("maps").size()};
    }

    private static List<String> lines(String file) {
      try {
        return Files.readAllLines(Path.of("/proc/self", file));
      } catch (IOException _) {
        return List.of();
      }
    }
  }
}
