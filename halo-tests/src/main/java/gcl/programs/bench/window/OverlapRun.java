package gcl.programs.bench.window;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.memory.ScalarType;
import gcl.programs.JitWatch;
import gcl.programs.bench.window.Overlap.BusyWork;
import gcl.window.Region;
import gcl.window.Transfer;
import gcl.window.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One rank's part in {@code gcl bench overlap}. In each pair one rank transfers and works, and the
 * other waits at a barrier. Every method is collective.
 */
final class OverlapRun {
  private static final int LARGEST = 1 << 20;
  private static final int SIZE_COUNT = 20;
  private static final int WARM_UP_ROUNDS_PER_SAMPLE = 4;

  /** With the gaps between the pieces. */
  static final int WINDOW_BYTES = 2 * LARGEST;

  /** Evenly spaced logarithmically, to the nearest double. */
  static final List<Integer> SIZES =
      IntStream.range(0, SIZE_COUNT)
          .mapToDouble(n -> Math.pow((double) LARGEST / Double.BYTES, n / (SIZE_COUNT - 1.0)))
          .mapToObj(doubles -> (int) Math.round(doubles) * Double.BYTES)
          .toList();

  private final Communicator comm;
  private final Window window;
  private final int samples;
  private final int partner;
  private final boolean active;
  private final Span own = Span.of(Arena.ofAuto().allocate(WINDOW_BYTES, 128), ScalarType.DOUBLE);
  private final BusyWork work = new BusyWork();
  private final List<String> wrong = new ArrayList<>();

  OverlapRun(Communicator comm, Window window, int seed, int samples) {
    this.comm = comm;
    this.window = window;
    this.samples = samples;
    var order = new ArrayList<>(IntStream.range(0, comm.size()).boxed().toList());
    Collections.shuffle(order, new Random(seed));
    int place = order.indexOf(comm.rank());
    partner = order.get(place ^ 1);
    active = place % 2 == 0;
  }

  /** Runs every pattern until the JIT is idle. */
  void warmUp() {
    List<Supplier<Transfer>> starts =
        TransferPattern.ALL.stream()
            .flatMap(p -> SIZES.stream().map(bytes -> start(p, bytes)))
            .toList();
    var jit = new JitWatch();
    int rounds = active ? WARM_UP_ROUNDS_PER_SAMPLE * samples : 0;
    for (int round = 0; round < rounds && !jit.isIdle(); round++) {
      starts.forEach(start -> Overlap.measure(start, work, 1));
    }
    window.barrier();
  }

  /** Returns a row for each of {@link #SIZES}, averaged over the pairs. */
  List<Overlap> measure(TransferPattern pattern) {
    return SIZES.stream().map(bytes -> measure(pattern, bytes)).toList();
  }

  /** Returns the transfers that any rank found wrong. */
  List<String> wrong() {
    return wrong;
  }

  private Overlap measure(TransferPattern pattern, int bytes) {
    if (!comm.all(isRight(pattern, bytes))) {
      wrong.add("%s of %d bytes".formatted(pattern, bytes));
    }
    Overlap found =
        active ? Overlap.measure(start(pattern, bytes), work, samples) : new Overlap(0, 0, 0);
    window.barrier();
    double[] sums = {found.nowork(), found.total(), found.overlap()};
    comm.allReduce(Span.of(sums), Reduction.SUM);
    int pairs = comm.size() / 2;
    return new Overlap(sums[0] / pairs, sums[1] / pairs, sums[2] / pairs);
  }

  private Supplier<Transfer> start(TransferPattern pattern, int bytes) {
    Region region = pattern.region(bytes / Double.BYTES);
    return () -> pattern.kind().start(window, own, region, partner);
  }

  private boolean isRight(TransferPattern pattern, int bytes) {
    int doubles = bytes / Double.BYTES;
    MemorySegment memory = active ? own.segment() : window.segment();
    for (int n = 0; n < 2 * doubles; n++) {
      memory.setAtIndex(JAVA_DOUBLE, n, value(comm.rank(), n));
    }
    window.barrier();
    if (active) {
      start(pattern, bytes).get().await();
    }
    window.barrier();
    boolean receives = active == (pattern.kind() == TransferKind.GET);
    int piece = pattern.pieceLength(doubles);
    boolean right = true;
    for (int n = 0; n < 2 * doubles; n++) {
      double expected = value(comm.rank(), n);
      if (receives && n / piece % 2 == 0) {
        double sent = value(partner, n);
        expected =
            pattern.kind() == TransferKind.ACCUMULATE
                ? expected + TransferKind.FACTOR * sent
                : sent;
      }
      right &= memory.getAtIndex(JAVA_DOUBLE, n) == expected;
    }
    return right;
  }

  private double value(int rank, int index) {
    return (double) index * comm.size() + rank;
  }
}
