package gcl.programs.check;

import static gcl.memory.ScalarType.DOUBLE;
import static gcl.memory.ScalarType.FLOAT;
import static gcl.memory.ScalarType.INT;
import static gcl.memory.ScalarType.LONG;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.memory.ScalarType;
import gcl.window.Region;
import gcl.window.Scale;
import gcl.window.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** A window's transfers, their order, and its life. */
final class WindowChecks {
  static final List<Check> ALL =
      List.of(
          Check.repeated("window.regions", WindowChecks::regions),
          new Check("window.large", WindowChecks::large),
          new Check("window.order", WindowChecks::order),
          new Check("window.close", WindowChecks::close),
          new Check("window.misuse", WindowChecks::misuse));

  private static final List<ScalarType> SUMMED = List.of(DOUBLE, FLOAT, LONG, INT);
  private static final int SHAPES_PER_WINDOW = 4;

  private WindowChecks() {}

  private static void regions(Communicator comm, CheckRun run) {
    Random random = run.random();
    ScalarType type = SUMMED.get(random.nextInt(SUMMED.size()));
    boolean complex = (type == DOUBLE || type == FLOAT) && random.nextBoolean();
    int element = type.bytes() * (complex ? 2 : 1);
    var pairs = new RandomRegion[SHAPES_PER_WINDOW][2];
    int end = 0;
    for (int n = 0; n < pairs.length; n++) {
      int unit = n % 2 == 0 ? 1 : element;
      int side = random.nextInt(2);
      pairs[n][side] = RandomRegion.any(random, unit);
      pairs[n][1 - side] = pairs[n][side].partner(random, unit);
      end = Math.max(end, pairs[n][1].end());
    }
    try (Window window = Window.allocate(comm, end + 3L * comm.rank())) {
      for (int n = 0; n < pairs.length; n++) {
        var one = new WindowCase(comm, run, window, pairs[n][0], pairs[n][1]);
        if (n % 2 == 0) {
          one.put();
          one.get();
        } else {
          one.accumulate(type, complex);
        }
      }
    }
  }

  /** Long enough for a thread in the background, several locks, and several batches of MPI's. */
  private static void large(Communicator comm, CheckRun run) {
    Random random = run.random();
    try (Window window = Window.allocate(comm, 200_000)) {
      for (RandomRegion there :
          List.of(RandomRegion.rows(random, 160_000), RandomRegion.rows(random, 48, 70, 30))) {
        var here = RandomRegion.rows(random, there.places.length);
        var one = new WindowCase(comm, run, window, here, there);
        one.put();
        one.get();
        one.accumulate(DOUBLE, random.nextBoolean());
      }
    }
  }

  /** A rank sees its own complete transfers with no fence. A piece named twice is added twice. */
  private static void order(Communicator comm, CheckRun run) {
    int next = Ring.next(comm);
    try (Window window = Window.allocate(comm, 32)) {
      long[] seen = new long[2];
      run.repeat(
          () -> {
            long value = run.random().nextLong() + comm.rank();
            window.put(Span.of(new long[] {1, 2}), next, 8);
            window.startPut(Span.of(new long[] {value}), next, 8).await();
            Region twice = Region.of(8, 8).repeated(2, 0);
            window.accumulate(
                Scale.of(3), Span.of(new long[] {5, 6}), Region.of(0, 16), next, twice);
            window.get(next, 8, Span.of(seen));
            run.expect("what a rank put and added", seen, new long[] {value + 33, 2});
            window.accumulate(Scale.ONE, Span.of(new long[] {7}), next, 16);
            run.expect("what it then swaps out", window.swap(next, 16, 4), 9L);
            window.startGet(next, 8, Span.of(seen)).await();
            run.expect("what it swapped in", seen[1], 4L);
          });
      window.barrier();
    }
  }

  /** Parts differ in size, and outlive their rank's close for as long as another has not closed. */
  private static void close(Communicator comm, CheckRun run) {
    int last = comm.size() - 1;
    int length = 8192;
    Window window = Window.allocate(comm, comm.rank() == 0 ? length * 8L : 0);
    run.expect("the size of rank 0's part", window.bytes(0), length * 8L);
    run.expect("a rank reaches itself directly", window.isDirect(comm.rank()));
    MemorySegment own = window.segment();
    run.expect("a new part", own.toArray(JAVA_BYTE), new byte[(int) window.bytes(comm.rank())]);
    long[] contents = LongStream.range(0, length).toArray();
    own.copyFrom(MemorySegment.ofArray(contents).asSlice(0, own.byteSize()));
    window.put(Span.of(new byte[0]), last, 0);
    window.barrier();
    if (comm.rank() != last) {
      window.close();
    }
    try (Window another = Window.allocate(comm, 8)) {
      another.barrier();
    }
    if (comm.rank() == last) {
      long[] late = new long[length];
      window.put(Span.of(new long[] {-1}), 0, 0);
      window.startGet(0, 0, Span.of(late));
      window.close();
      contents[0] = -1;
      run.expect("a get from a rank that has closed", late, contents);
    }
    window.close();
    run.expectRefusal(IllegalStateException.class, () -> window.swap(0, 0, 1), "closed window");
    run.expectRefusal(
        IllegalStateException.class, () -> window.put(Span.of(contents), 0, 0), "closed window");
    run.expect("a closed window's segment is dead", !own.scope().isAlive());
    comm.barrier();
  }

  private static void misuse(Communicator comm, CheckRun run) {
    int last = comm.size() - 1;
    run.expectBadInput(
        () -> Window.allocate(comm, comm.rank() == last ? -8 : 8), "rank " + last, "-8");
    run.expectBadInput(() -> Window.allocate(comm, comm.rank() == last ? 1L << 45 : 8), "memory");
    run.expectBadInput(() -> Region.of(0, 8).repeated(2, -8), "stride -8");
    run.expectBadInput(() -> Region.of(0, 8).repeated(1L << 40, 1L << 40), "2^63");
    run.expectBadInput(() -> Region.ofPieces(new long[2], new long[1]), "2 offsets");
    try (Window window = Window.allocate(comm, 64)) {
      int to = Ring.next(comm);
      Span ones = Span.of(new double[] {1, 1, 1, 1});
      Region all = Region.of(0, 32);
      run.expectBadInput(() -> window.put(ones, comm.size(), 0), "rank " + comm.size());
      run.expectBadInput(() -> window.fence(-1), "rank -1");
      run.expectBadInput(() -> window.put(ones, to, 33), "offset 33", "64 bytes");
      run.expectBadInput(() -> window.put(ones, to, -1), "offset -1");
      run.expectBadInput(() -> window.get(to, Long.MAX_VALUE, ones), "64 bytes");
      run.expectBadInput(() -> window.startPut(ones, to, 40), "64 bytes");
      run.expectBadInput(() -> window.put(ones, all, to, Region.of(0, 8).repeated(4, 19)), "to 65");
      run.expectBadInput(() -> window.put(ones, Region.of(1, 32), to, all), "span of 32");
      run.expectBadInput(() -> window.put(ones, all, to, Region.of(0, 24)), "equally long");
      Region halves = Region.of(0, 4).repeated(8, 8);
      run.expectBadInput(() -> window.accumulate(Scale.ONE, ones, all, to, halves), "split");
      run.expectBadInput(
          () -> window.accumulate(Scale.complex(1, 1), ones.slice(0, 3), to, 0), "16");
      run.expectBadInput(
          () -> window.accumulate(Scale.of(0.5), Span.of(new int[] {2}), to, 0), "0.5");
      run.expectBadInput(
          () -> window.accumulate(Scale.ONE, Span.of(new byte[] {1}), to, 0), "bytes");
      run.expectBadInput(() -> window.fetchAndAdd(to, 4, 1), "multiple of 8");
      run.expectBadInput(() -> window.putAndRaise(ones, to, 0, 64), "offset 64");
      run.expectBadInput(
          () -> window.get(to, 0, Span.of(ones.segment().asReadOnly(), DOUBLE)), "read");
      Arena arena = Arena.ofConfined();
      Span gone = Span.of(arena.allocateFrom(JAVA_DOUBLE, 1), DOUBLE);
      arena.close();
      run.expectRefusal(IllegalStateException.class, () -> window.startPut(gone, to, 0), "arena");
      window.barrier();
      run.expect("the part after refusals", window.segment().toArray(JAVA_LONG), new long[8]);
    }
  }
}
