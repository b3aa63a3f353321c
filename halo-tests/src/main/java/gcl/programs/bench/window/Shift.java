package gcl.programs.bench.window;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.os.Libc;
import gcl.memory.ScalarType;
import gcl.programs.JitWatch;
import gcl.programs.Statistics;
import gcl.programs.StepTimer;
import gcl.programs.bench.ResultTable;
import gcl.window.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One rank's part in {@code gcl bench shift}. Every method is collective. */
final class Shift {
  static final int LARGEST = 8 << 20;
  static final List<Integer> SIZES =
      IntStream.concat(
              IntStream.rangeClosed(1, 10).map(n -> 1 << n), IntStream.of(1 << 20, LARGEST))
          .boxed()
          .toList();

  /** The sizes at which single calls are timed, as the C peer times them. */
  private static final List<Integer> CALL_SIZES = List.of(8, 1 << 10, 1 << 20, LARGEST);

  /** The names of the C peer's times, in its order. */
  static final List<String> CALLS =
      Stream.of(TransferKind.values())
          .flatMap(kind -> CALL_SIZES.stream().map(bytes -> name(kind, bytes)))
          .toList();

  private static final int TURNS_WITH_MEMCPY = 9;

  /** A row of the tables gets this share of the time that a single call gets. */
  private static final double ROW_SHARE = 0.2;

  private static final int LONGEST_WARM_UP_ROWS = 40;

  /** The average time of one transfer and its barrier; NaN where there is no such transfer. */
  record SizeTime(int bytes, double microseconds) {
    double megabytesPerSecond() {
      return bytes / microseconds;
    }
  }

  /** One kind of transfer in one direction, at each of {@link #SIZES}. */
  record Curve(TransferKind kind, String direction, List<SizeTime> rows) {}

  private final Communicator comm;
  private final Window window;
  private final double seconds;
  private final MemorySegment own = Arena.ofAuto().allocate(LARGEST, 128);
  private final MemorySegment expected = Arena.ofAuto().allocate(LARGEST, 128);
  private final List<String> wrong = new ArrayList<>();

  Shift(Communicator comm, Window window, double seconds) {
    this.comm = comm;
    this.window = window;
    this.seconds = seconds;
  }

  static String name(TransferKind kind, int bytes) {
    return kind + "-" + bytes;
  }

  /** Returns the microseconds of a call to the next rank and a fence, with no barrier. */
  ResultTable calls(Map<String, Double> inC) {
    fill(own, comm.rank(), LARGEST);
    var timer = new StepTimer(comm);
    var table = new ResultTable();
    for (TransferKind kind : TransferKind.values()) {
      for (int bytes : CALL_SIZES) {
        double micros = timer.warmBatchedMicros(call(kind, bytes), seconds);
        table.addOnce(name(kind, bytes), micros, inC);
      }
    }
    return table;
  }

  /** Returns the speed of the largest put or get over that of {@code memcpy}, taking turns. */
  double overMemcpy(TransferKind kind) {
    var timer = new StepTimer(comm);
    Runnable ours = call(kind, LARGEST);
    Runnable plain =
        kind == TransferKind.PUT
            ? () -> Memcpy.copy(own, window.segment())
            : () -> Memcpy.copy(window.segment(), own);
    double[] ratios = new double[TURNS_WITH_MEMCPY];
    double turn = seconds / 4;
    Arrays.setAll(ratios, _ -> timer.batchedMicros(plain, turn) / timer.batchedMicros(ours, turn));
    return Statistics.of(ratios).median();
  }

  List<Curve> curves() {
    List<Curve> curves = new ArrayList<>();
    for (TransferKind kind : TransferKind.values()) {
      warmUp(kind);
      for (int step : List.of(1, -1)) {
        List<SizeTime> rows = SIZES.stream().map(n -> new SizeTime(n, row(kind, step, n))).toList();
        curves.add(new Curve(kind, step == 1 ? "forward" : "backward", rows));
      }
    }
    return curves;
  }

  /** Returns the transfers that any rank found wrong. */
  List<String> wrong() {
    return wrong;
  }

  private Runnable call(TransferKind kind, int bytes) {
    Span span = span(kind, bytes);
    int next = along(1);
    return () -> {
      kind.run(window, span, next);
      window.fence(next);
    };
  }

  private void warmUp(TransferKind kind) {
    new JitWatch()
        .runUntilIdle(
            comm,
            LONGEST_WARM_UP_ROWS,
            n -> {
              int bytes = CALL_SIZES.get(n / 2 % CALL_SIZES.size());
              average(kind, n % 2 == 0 ? 1 : -1, span(kind, bytes));
            });
  }

  private double row(TransferKind kind, int step, int bytes) {
    if (kind == TransferKind.ACCUMULATE && bytes < Double.BYTES) {
      return Double.NaN;
    }
    Span span = span(kind, bytes);
    if (!comm.all(isRight(kind, step, span))) {
      wrong.add("%s of %d bytes".formatted(kind, bytes));
    }
    average(kind, step, span);
    return average(kind, step, span);
  }

  /** Returns the average of one transfer and its barrier, over rounds of all distances. */
  private double average(TransferKind kind, int step, Span span) {
    double spent = 0;
    long transfers = 0;
    for (long rounds = 1; spent < seconds * ROW_SHARE; rounds += rounds / 2 + 1) {
      window.barrier();
      double start = comm.time();
      for (long round = 0; round < rounds; round++) {
        for (int distance = 1; distance < comm.size(); distance++) {
          kind.run(window, span, along(step * distance));
          window.barrier();
        }
      }
      spent += comm.allReduce(comm.time() - start, Reduction.MAX);
      transfers += rounds * (comm.size() - 1);
    }
    return spent / transfers * 1e6;
  }

  private boolean isRight(TransferKind kind, int step, Span span) {
    long bytes = span.segment().byteSize();
    boolean right = true;
    for (int distance = 1; distance < comm.size(); distance++) {
      fill(own, comm.rank(), bytes);
      fill(window.segment(), comm.rank(), bytes);
      window.barrier();
      kind.run(window, span, along(step * distance));
      window.barrier();
      int source = along((kind == TransferKind.GET ? step : -step) * distance);
      for (int n = 0; n < Math.ceilDiv(bytes, Double.BYTES); n++) {
        double sum = value(comm.rank(), n) + TransferKind.FACTOR * value(source, n);
        expected.setAtIndex(
            JAVA_DOUBLE, n, kind == TransferKind.ACCUMULATE ? sum : value(source, n));
      }
      MemorySegment found = kind == TransferKind.GET ? own : window.segment();
      right &= MemorySegment.mismatch(found, 0, bytes, expected, 0, bytes) < 0;
    }
    return right;
  }

  private Span span(TransferKind kind, int bytes) {
    ScalarType type = kind == TransferKind.ACCUMULATE ? ScalarType.DOUBLE : ScalarType.BYTE;
    return Span.of(own.asSlice(0, bytes), type);
  }

  private int along(int distance) {
    return Math.floorMod(comm.rank() + distance, comm.size());
  }

  private static void fill(MemorySegment memory, int rank, long bytes) {
    for (int n = 0; n < Math.ceilDiv(bytes, Double.BYTES); n++) {
      memory.setAtIndex(JAVA_DOUBLE, n, value(rank, n));
    }
  }

  /** Differs between ranks in its lowest bytes too, which are all that the shortest rows move. */
  private static double value(int rank, int index) {
    return index + Math.PI * (rank + 1);
  }

  /** The baseline of large transfers. It is linked at first use, as some systems have no linker. */
  private static final class Memcpy {
    private static final MethodHandle HANDLE =
        Libc.function("memcpy", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG));

    /** Copies as many bytes as both have. */
    static void copy(MemorySegment from, MemorySegment to) {
      try {
        HANDLE.invokeExact(to, from, Math.min(from.byteSize(), to.byteSize()));
      } catch (Throwable t) {
        throw Libc.failure("memcpy", t);
      }
    }
  }
}
