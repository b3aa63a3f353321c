package gcl.gpu;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.DeviceProgram;
import gcl.gpu.driver.DeviceProgram.Entry;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.KernelFiles;
import gcl.gpu.exchange.WorkQueue;
import gcl.internal.plan.StridedView;
import gcl.internal.reduction.Goal;
import gcl.internal.reduction.Superaccumulator;
import gcl.internal.spi.DeviceReducer;
import gcl.internal.spi.DeviceReducer.Extreme;
import gcl.internal.spi.DeviceReducer.Operand;
import gcl.internal.spi.RankLock;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;

/** Launches the kernels of {@code reduce.cl}. Nothing but their results leaves the device. */
final class GpuReducer implements DeviceReducer {
  // As reduce.cl has them.
  private static final int MOST_LANES = 256;
  private static final int CANDIDATE_WORDS = 3;
  private static final int REAL = 16;

  /** Enough to hide the latency of memory. */
  private static final int GROUPS_PER_UNIT = 4;

  /** A group is worth starting for this many values, and its digits have room for that many. */
  private static final long FEWEST_VALUES = 4096;

  private static final long MOST_VALUES = 1L << 28;

  private final GpuDevice device;
  private final WorkQueue queue;

  private final Entry addValues;
  private final Entry addProducts;
  private final Entry search;
  private final Entry pick;
  private final Entry digest;
  private final int mostGroups;
  private final int[] groups = {1, 1, 1};
  private final int[] lanes = {1, 1, 1};

  private final long[] sumWords = new long[Superaccumulator.WORDS];
  private final Buffer sum;

  /** The best so far, and then each group's best of the last launch. */
  private final Buffer candidates;

  private final long[] winner = new long[CANDIDATE_WORDS];

  // Whether the buffers hold part of a reduction, and not the last one's result.
  private boolean summing;
  private boolean searching;

  private ScalarType searchedType = ScalarType.DOUBLE;

  GpuReducer(GpuDevice device, WorkQueue queue) {
    this.device = device;
    this.queue = queue;

    Driver driver = queue.driver();
    DeviceProgram program =
        device.program(
            device.api().equals("cuda") ? KernelFiles.ptx("reduce") : KernelFiles.openCl("reduce"));
    addValues = program.entry("addValues").orElseThrow();
    addProducts = program.entry("addProducts").orElseThrow();
    search = program.entry("search").orElseThrow();
    pick = program.entry("pick").orElseThrow();
    digest = program.entry("digest").orElseThrow();
    mostGroups = driver.traits().units() * GROUPS_PER_UNIT;
    sum = driver.allocate((long) sumWords.length * Long.BYTES);
    candidates = driver.allocate((1L + mostGroups) * CANDIDATE_WORDS * Long.BYTES);
  }

  @Override
  public void clear() {
    summing = false;
    searching = false;
  }

  @Override
  public void add(Operand values, boolean magnitudes) {
    try (RankLock _ = device.enter()) {
      int next = describe(addValues, values);
      addValues.setNumber(next, magnitudes ? 1 : 0);
      add(addValues, next + 1, values.view());
    }
  }

  @Override
  public void addProducts(Operand left, Operand right) {
    try (RankLock _ = device.enter()) {
      add(addProducts, locate(addProducts, describe(addProducts, left), right), left.view());
    }
  }

  @Override
  public void takeSum(Superaccumulator into) {
    try (RankLock _ = device.enter()) {
      if (summing) {
        summing = false;
        queue.download(sum, 0, MemorySegment.ofArray(sumWords));
        into.addWords(sumWords, 0);
      }
    }
  }

  @Override
  public void search(Operand values, Goal goal) {
    try (RankLock _ = device.enter()) {
      int next = describe(search, values);
      search.setNumber(
          next,
          switch (goal) {
            case LEAST -> 0;
            case GREATEST -> 1;
            case GREATEST_MAGNITUDE -> 2;
          });
      search.setBuffer(next + 1, candidates.handle());
      int count = groupsFor(values.view());
      launch(search, count);
      pick.setBuffer(0, candidates.handle());
      pick.setNumber(1, searching ? 0 : 1);
      pick.setNumber(2, 1L + count);
      launch(pick, 1);
      searching = true;
      searchedType = ((GpuMemory) values.memory()).type;
    }
  }

  @Override
  public Extreme takeExtreme() {
    try (RankLock _ = device.enter()) {
      if (!searching) {
        return new Extreme(Long.MIN_VALUE, 0, -1);
      }
      searching = false;
      queue.download(candidates, 0, MemorySegment.ofArray(winner));
      double value =
          switch (searchedType) {
            case DOUBLE -> Double.longBitsToDouble(winner[2]);
            case FLOAT -> Float.intBitsToFloat((int) winner[2]);
            default -> (double) winner[2];
          };
      return new Extreme(winner[0], value, winner[1]);
    }
  }

  @Override
  public long digest(Operand values) {
    try (RankLock _ = device.enter()) {
      clear();
      add(digest, describe(digest, values), values.view());
      clear();
      queue.download(sum, 0, MemorySegment.ofArray(sumWords));
      return sumWords[0];
    }
  }

  /** Nothing in the queue uses it any more. */
  void close() {
    sum.close();
    candidates.close();
  }

  private void add(Entry kernel, int next, StridedView view) {
    if (!summing) {
      queue.driver().zero(sum, (long) sumWords.length * Long.BYTES);
      summing = true;
    }
    kernel.setBuffer(next, sum.handle());
    launch(kernel, Math.max(groupsFor(view), (int) (view.values() / MOST_VALUES)));
  }

  /** Sets the first parameters to the shape and place of some values, and returns the next. */
  private static int describe(Entry kernel, Operand values) {
    StridedView view = values.view();

    kernel.setNumber(0, view.values());
    kernel.setNumber(1, view.width());
    kernel.setNumber(2, view.count(0));
    kernel.setNumber(3, view.count(1));
    return locate(kernel, 4, values);
  }

  private static int locate(Entry kernel, int first, Operand values) {
    var memory = (GpuMemory) values.memory();
    int size = memory.type.bytes();
    int next = first;
    kernel.setBuffer(next++, memory.live().handle());
    kernel.setNumber(
        next++, memory.type.isFloating() ? size + REAL : memory.type.isUnsigned() ? -size : size);
    kernel.setNumber(next++, values.view().start());
    for (int loop = 0; loop < 3; loop++) {
      kernel.setNumber(next++, values.view().stride(loop));
    }
    return next;
  }

  private int groupsFor(StridedView view) {
    return Math.clamp(view.values() / FEWEST_VALUES, 1, mostGroups);
  }

  /** A CPU runs lanes one after another, so it gets one. */
  private void launch(Entry kernel, int count) {
    groups[0] = count;
    lanes[0] =
        queue.driver().traits().cpu()
            ? 1
            : Integer.highestOneBit(Math.min(MOST_LANES, kernel.mostLanes()));
    kernel.launch(groups, lanes);
  }
}
