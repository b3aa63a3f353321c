package gcl.stencil.internal.cpu;

import gcl.geometry.Box;
import gcl.stencil.internal.graph.Region;
import org.jspecify.annotations.Nullable;

/** The vector code of a kernel, which is made in the background once the kernel has proved hot. */
final class VectorLoops {
  /**
   * After so many operations as scalar code, which take about as long as the compilation, that is
   * worth it.
   */
  private static final long HOT = 400_000_000;

  private final Region region;
  private final Variation variation;
  private final Parameters parameters;
  private final LoopOrder order;
  private final Thresholds thresholds;
  private final int operations;

  private volatile Loops ready = Loops.NONE;
  private volatile @Nullable Thread compiler;

  /** Why the compiler has ended with nothing to show. */
  private volatile String failure = "";

  /** Threads race to count, which at worst delays the start. */
  private long work;

  VectorLoops(
      Region region,
      Variation variation,
      Parameters parameters,
      LoopOrder order,
      Thresholds thresholds) {
    this.region = region;
    this.variation = variation;
    this.parameters = parameters;
    this.order = order;
    this.thresholds = thresholds;
    operations = region.operations();
    if (!thresholds.awaitsJit()) {
      ready = generate();
    }
  }

  /** Returns the loops, or {@link Loops#NONE} while scalar code is the faster. */
  Loops ready() {
    return ready;
  }

  /** Hears that scalar code runs on a box, and starts the compilation when that has added up. */
  void count(LoopArguments arguments, MutableBox box, Box owned) {
    if (compiler == null && thresholds.awaitsJit() && (work += box.cells() * operations) > HOT) {
      start(arguments, owned.isEmpty() ? box.toBox() : owned);
    }
  }

  /** Starts the compilation, unless it has been started. The box has the rows to warm up on. */
  synchronized void start(LoopArguments arguments, Box cells) {
    if (compiler == null && thresholds.awaitsJit() && !cells.isEmpty()) {
      LoopArguments copy = arguments.copy();

      compiler =
          Thread.ofPlatform().daemon().name("gcl-stencil-warmup").start(() -> compile(copy, cells));
    }
  }

  /** Waits for the compilation to end, if it has started. */
  void await() throws InterruptedException {
    Thread thread = compiler;
    if (thread != null) {
      thread.join();
    }
  }

  /** Returns the width of the vectors and what stays scalar, or why all does. */
  String describe() {
    if (bits() == 0) {
      return VectorApi.bits() == 0
          ? "scalar code, as this JVM has no Vector API; start it with " + VectorApi.FLAG
          : "scalar code";
    }
    var planner = new LoopPlanner(region, variation, bits());
    String obstacles = String.join(", ", planner.obstacles());
    if (!planner.vectorsPay() || !failure.isEmpty()) {
      return "scalar code, " + (failure.isEmpty() ? "because of " + obstacles : "as " + failure);
    }
    return "%d-bit vectors".formatted(bits())
        + (obstacles.isEmpty() ? "" : ", with scalar code for " + obstacles)
        + (ready.all().isEmpty() ? " (scalar code until the JIT has compiled them)" : "");
  }

  private void compile(LoopArguments arguments, Box cells) {
    try {
      Loops loops = generate();
      if (cells.size(order.row()) < loops.lanes()) {
        failure = "its rows are shorter than a vector";
      } else if (loops.all().isEmpty()
          || new Warmup(loops, region, parameters, order, arguments, cells).run()) {
        ready = loops;
      } else {
        failure = "the JIT did not turn it into vector instructions";
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      failure = "its warm-up failed with " + e;
    }
  }

  private Loops generate() {
    var planner = new LoopPlanner(region, variation, bits());
    return planner.vectorsPay()
        ? Loops.of(planner.plan(), variation, parameters, order)
        : Loops.NONE;
  }

  /** The Vector API names no species wider than 512 bits. */
  private int bits() {
    return VectorApi.bits() == 0
        ? 0
        : thresholds.vectorBits().orElse(Math.min(Integer.highestOneBit(VectorApi.bits()), 512));
  }
}
