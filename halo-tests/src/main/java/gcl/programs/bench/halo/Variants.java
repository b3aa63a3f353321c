package gcl.programs.bench.halo;

import gcl.comm.Communicator;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.programs.JitWatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.LongSupplier;

/** The ways in which the library can run one workload, set up to be timed in turn. Collective. */
final class Variants {
  static final String TUNED = "tuned";
  static final String RULE = "rule";
  static final String SPLIT = "split";

  /** Not step times: what {@code tune()} took, and {@code begin} plus {@code end} around work. */
  static final String TUNING = "tune()";

  static final String ON_TIME = "on-time";
  static final String LATE = "late";

  private static final long LATE_NANOS = 5_000_000;
  private static final long WORK_NANOS = 10_000_000;
  private static final long NANOS_BETWEEN_TESTS = 100_000;
  private static final double LONGEST_WARM_UP_SECONDS = 10;

  private final Communicator comm;
  private final WorkloadFields fields;
  private final double seconds;
  private final SequencedMap<String, LongSupplier> steps = new LinkedHashMap<>();
  private final double tuningMicros;

  /** Each variant will be timed for about {@code seconds} in a round. */
  Variants(WorkloadFields fields, Communicator comm, double seconds, boolean overlap) {
    this.seconds = seconds;
    this.comm = comm;
    this.fields = fields;
    List<HaloExchange> ruled = fields.plan();
    List<HaloExchange> tuned = fields.plan();
    warmUp(List.of(blocking(ruled)));
    double start = comm.time();
    tuned.forEach(HaloExchange::tune);
    tuningMicros = (comm.time() - start) * 1e6;
    steps.put(TUNED, blocking(tuned));
    steps.put(RULE, blocking(ruled));
    steps.put(SPLIT, split(ruled));
    if (ruled.getFirst().route() != Route.MESSAGES) {
      List.of(Route.RING, Route.STRAIGHT, Route.BUFFERS).forEach(this::addPinned);
    }
    if (overlap) {
      steps.put(ON_TIME, () -> overlapped(ruled, 0));
      steps.put(LATE, () -> overlapped(ruled, LATE_NANOS));
    }
  }

  /** Returns whether every variant leaves the right ghosts. */
  boolean areRight() {
    return fields.areRightAfter(steps);
  }

  /** Runs all variants until the JIT has run out of work. */
  void warmUp() {
    warmUp(List.copyOf(steps.values()));
  }

  /** Returns the microseconds of each variant, by its name after a prefix. */
  Map<String, Double> round(String prefix) {
    // A core that has slept is slow at first.
    var _ = fields.time(steps.firstEntry().getValue(), seconds);
    Map<String, Double> micros = new LinkedHashMap<>();
    steps.forEach((name, step) -> micros.put(prefix + name, fields.time(step, seconds)));
    micros.put(prefix + TUNING, tuningMicros);
    return micros;
  }

  private void warmUp(List<LongSupplier> variants) {
    var jit = JitWatch.forBoundRanks();
    double deadline = comm.time() + LONGEST_WARM_UP_SECONDS;
    do {
      variants.forEach(step -> fields.time(step, seconds / variants.size()));
    } while (!comm.all(jit.isIdle() || comm.time() > deadline));
  }

  private void addPinned(Route route) {
    List<HaloExchange> pinned = fields.plan();
    pinned.forEach(exchange -> exchange.pin(route));
    if (pinned.getFirst().route() == route) {
      steps.put(route.toString(), blocking(pinned));
    }
  }

  private static LongSupplier blocking(List<HaloExchange> exchanges) {
    HaloExchange[] all = exchanges.toArray(HaloExchange[]::new);
    return () -> {
      long start = System.nanoTime();
      for (HaloExchange exchange : all) {
        exchange.exchange();
      }
      return System.nanoTime() - start;
    };
  }

  private static LongSupplier split(List<HaloExchange> exchanges) {
    return () -> {
      long start = System.nanoTime();
      exchanges.forEach(HaloExchange::begin);
      exchanges.forEach(HaloExchange::end);
      return System.nanoTime() - start;
    };
  }

  /** Returns rank 0's time in {@code begin} and {@code end}, when the others are this late. */
  private long overlapped(List<HaloExchange> exchanges, long lateNanos) {
    work(comm.rank() == 0 ? 0 : lateNanos);
    long start = System.nanoTime();
    exchanges.forEach(HaloExchange::begin);
    long begun = System.nanoTime();
    for (long done = 0; done < WORK_NANOS; done += NANOS_BETWEEN_TESTS) {
      work(NANOS_BETWEEN_TESTS);
      if (exchanges.getFirst().route() == Route.MESSAGES) { // MPI moves data only when called
        exchanges.forEach(HaloExchange::test);
      }
    }
    long worked = System.nanoTime();
    exchanges.forEach(HaloExchange::end);
    return comm.rank() == 0 ? begun - start + System.nanoTime() - worked : 0;
  }

  private static void work(long nanos) {
    for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
      Thread.onSpinWait();
    }
  }
}
