package gcl.stencil.internal.cpu;

import static java.lang.foreign.ValueLayout.ADDRESS;

import com.sun.management.ThreadMXBean;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.internal.os.NativeBuffer;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Index;
import gcl.stencil.internal.graph.Region;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Has the JIT compile vector loops, by running them on scratch memory. Until it has, they box every
 * vector, and are far slower than scalar code. So a loop that allocates nothing is ready.
 */
final class Warmup {
  private static final Duration LONGEST = Duration.ofSeconds(60);
  // The JIT takes a method after 15,000 calls and iterations. After 40,000 iterations it would also
  // compile the running loop on its own, which takes longer and gives slower code. So calls are
  // short, and become rare once the method is hot. They cannot stop, or the JIT drops its task.
  private static final int VECTORS_PER_CALL = 4;
  private static final int CALLS_PER_ROUND = 10;
  private static final int BUSY_ROUNDS = 440;
  private static final Duration NAP = Duration.ofMillis(10);

  private final Loops loops;
  private final Box box;
  private final int[] lengths;

  private final LoopArguments arguments;
  private final List<NativeBuffer> scratch = new ArrayList<>();

  /**
   * Prepares it.
   *
   * @param arguments are those of a real run, and are taken over
   * @param cells some of that run's, whose indices fit its tables
   */
  Warmup(
      Loops loops,
      Region region,
      Parameters parameters,
      LoopOrder order,
      LoopArguments arguments,
      Box cells) {
    this.loops = loops;
    this.arguments = arguments;
    // The JIT compiles only the paths that it has seen, so rows with a tail and without take turns.
    int longest = Math.min(cells.size(order.row()), VECTORS_PER_CALL * loops.lanes());
    int whole = longest - longest % loops.lanes();
    int withTail = longest == whole && whole > loops.lanes() ? longest - 1 : longest;
    lengths = new int[] {whole, loops.take(withTail)};
    box = first(first(first(cells, order.row(), longest), order.middle(), 1), order.outer(), 1);
    List<Cell> accessed = Stream.concat(region.loads().stream(), region.stores().stream()).toList();
    // Only scalar loops gather, and those are not run here.
    for (GridField field : accessed.stream().map(Cell::field).distinct().toList()) {
      replace(
          field,
          parameters.slot(field),
          accessed.stream().filter(cell -> cell.field().equals(field)).toList());
    }
  }

  /** Returns whether all loops became ready. */
  boolean run() {
    long buffers = allocate((long) loops.buffers() * LoopPlan.BUFFER_BYTES).address();
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    List<Loop> waiting = new ArrayList<>(loops.vector());
    long start = System.nanoTime();
    try {
      // The ranks of a JVM share their loops. One warms them up, and the others find them ready.
      synchronized (loops.vector().getFirst()) {
        for (int round = 0; System.nanoTime() - start < LONGEST.toNanos(); round++) {
          waiting.removeIf(loop -> allocatesNothing(loop, buffers, threads));
          if (waiting.isEmpty()) {
            return true;
          }
          if (round >= BUSY_ROUNDS) {
            LockSupport.parkNanos(NAP.toNanos());
          }
        }
      }
      return false;
    } finally {
      scratch.forEach(NativeBuffer::close);
    }
  }

  private boolean allocatesNothing(Loop loop, long buffers, ThreadMXBean threads) {
    long before = 0;
    for (int call = 0; call < CALLS_PER_ROUND; call++) {
      before = threads.getCurrentThreadAllocatedBytes();
      loop.run(
          arguments.words,
          arguments.objects,
          buffers,
          box.x0(),
          box.y0(),
          box.z0(),
          lengths[call % 2],
          1);
    }
    return threads.getCurrentThreadAllocatedBytes() == before;
  }

  /** Puts scratch memory in the place of a field, just large enough for the cells of the box. */
  private void replace(GridField field, int slot, List<Cell> cells) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (Cell cell : cells) {
      long low = cell.component() * field.layout().componentStride();
      long high = low;
      for (Axis axis : cell.axes()) {
        Index index = cell.index(axis);
        low +=
            index.least(box.begin(index.axis()), box.end(index.axis()))
                * field.layout().stride(axis);
        high +=
            index.greatest(box.begin(index.axis()), box.end(index.axis()))
                * field.layout().stride(axis);
      }
      least = Math.min(least, low);
      greatest = Math.max(greatest, high);
    }
    MemoryKind memory = MemoryKind.of(field);
    long values = greatest - least + 1;
    arguments.words[slot] = -least * memory.valueSize(field.type());
    switch (memory) {
      case ADDRESS -> arguments.words[slot] += allocate(values * field.type().bytes()).address();
      case SEGMENT -> arguments.objects[slot] = allocate(values * field.type().bytes());
      case ARRAY ->
          arguments.objects[slot] =
              Array.newInstance(
                  Objects.requireNonNull(arguments.objects[slot]).getClass().componentType(),
                  (int) values);
      case BYTE_ARRAY ->
          arguments.objects[slot] =
              MemorySegment.ofArray(new byte[(int) values * field.type().bytes()]);
    }
  }

  private MemorySegment allocate(long bytes) {
    scratch.add(NativeBuffer.allocate(bytes));
    return scratch.getLast().segment();
  }

  private static Box first(Box box, Axis axis, int count) {
    return box.with(axis, box.begin(axis), box.begin(axis) + Math.min(count, box.size(axis)));
  }
}
