package gcl.stencil.internal.cpu;

import static gcl.stencil.internal.cpu.LoopVariables.LONGEST_ROW;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Uniforms;

/** The compiled form of one region. Any number of threads may run it, on different cells. */
public final class CpuKernel {
  private final Region region;
  private final Box owned;
  private final LoopOrder order;
  private final Parameters parameters;
  private final Loops scalar;
  private final VectorLoops vector;
  private final boolean reduces;
  private final boolean repeatable;

  /** Compiles a region, given this rank's cells of the stencil. */
  public CpuKernel(
      Region region, Box owned, Uniforms uniforms, LoopOrder order, Thresholds thresholds) {
    this.region = region;
    this.owned = owned.intersect(region.box());
    this.order = order;
    var variation = new Variation(region, order.row());
    parameters = new Parameters(region, uniforms);
    scalar = Loops.of(new LoopPlanner(region, variation, 0).plan(), variation, parameters, order);
    vector = new VectorLoops(region, variation, parameters, order, thresholds);
    reduces = region.reduces();
    repeatable = variation.isRepeatable();
  }

  /** Returns how many of this rank's cells are in its region. */
  public long cells() {
    return owned.cells();
  }

  public LoopArguments newArguments() {
    return parameters.newArguments();
  }

  /** Notes where the fields lie now, and the uniform values as they were last read. */
  public void bind(LoopArguments arguments) {
    parameters.bind(arguments);
  }

  /** Starts to compile the vector code. */
  public void startWarmUp() {
    LoopArguments arguments = newArguments();
    bind(arguments);
    vector.start(arguments, owned);
  }

  public void awaitWarmUp() throws InterruptedException {
    vector.await();
  }

  /** Returns what kind of code runs. */
  public String describe() {
    return vector.describe();
  }

  /**
   * Applies it to the cells of a box that lie in its region. The caller has checked their bounds.
   */
  public void run(LoopArguments arguments, MutableBox cells, Worker worker) {
    MutableBox box = worker.box.set(cells).clip(region.box());
    if (box.isEmpty()) {
      return;
    }
    Loops fast = vector.ready();
    if (fast.all().isEmpty()) {
      vector.count(arguments, box, owned);
      fast = scalar;
    }
    worker.reserveBuffers(Math.max(fast.buffers(), scalar.buffers()));
    int planes = box.size(order.outer());
    for (int n = 0; n < planes; n++) {
      worker.at[order.outer().index()] = nth(box, order.outer(), n);
      runPlane(fast, arguments, box, worker);
    }
  }

  private void runPlane(Loops fast, LoopArguments arguments, MutableBox box, Worker worker) {
    int begin = box.begin(order.row());
    int cells = box.size(order.row());
    int taken = fast.take(cells);
    if (taken > 0) {
      runRows(fast, arguments, box, begin, taken, worker);
    }
    if (taken < cells) {
      boolean overlaps = repeatable && taken > 0;
      int rest = overlaps ? fast.lanes() : cells - taken;
      runRows(overlaps ? fast : scalar, arguments, box, begin + cells - rest, rest, worker);
    }
  }

  /** A single loop takes all rows in one call. Several take turns on what fits their buffers. */
  private void runRows(
      Loops loops, LoopArguments arguments, MutableBox box, int begin, int cells, Worker worker) {
    boolean buffered = reduces || loops.all().size() > 1;
    int most = buffered ? LoopPlan.BUFFER_CELLS : LONGEST_ROW;
    boolean rowByRow =
        cells > most
            || order.descends(order.middle())
            || (buffered && order.sweeps(order.middle()));
    int allRows = box.size(order.middle());
    int rowsPerCall = rowByRow ? 1 : most / cells;
    int[] at = worker.at;
    for (int row = 0; row < allRows; row += rowsPerCall) {
      at[order.middle().index()] = nth(box, order.middle(), row);
      int rows = Math.min(rowsPerCall, allRows - row);
      for (int done = 0, count; done < cells; done += count) {
        at[order.row().index()] = begin + done;
        count = piece(cells - done, most);
        for (int n = 0; n < loops.all().size(); n++) {
          loops
              .all()
              .get(n)
              .run(
                  arguments.words,
                  arguments.objects,
                  worker.buffers(),
                  at[0],
                  at[1],
                  at[2],
                  count,
                  rows);
        }
        if (reduces) {
          worker.addTerms(count * rows);
        }
      }
    }
  }

  /** Returns how many cells of a row one call takes. What it leaves is longer than any vector. */
  private static int piece(int cells, int most) {
    return cells <= most ? cells : cells < 2 * most ? most / 2 : most;
  }

  private int nth(MutableBox box, Axis axis, int n) {
    return order.descends(axis) ? box.end(axis) - 1 - n : box.begin(axis) + n;
  }
}
