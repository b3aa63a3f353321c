package gcl.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;

/**
 * The kernel for rows too short to repay a bulk copy.
 *
 * <p>This class is a template. {@link Specialisation} loads it once for each combination of the
 * constants below, and the JIT folds them, so each copy compiles to one loop with no test of width
 * or kind in it.
 */
final class ShortRowKernel extends Kernel {
  private static final Specialisation CASE = Specialisation.of(MethodHandles.lookup());
  private static final int ROW_BYTES = CASE.rowBytes();
  private static final int WORD = Math.min(Integer.highestOneBit(ROW_BYTES), Long.BYTES);
  private static final boolean TWINNED = CASE.twinned();
  private static final long READ_STEP = CASE.readStep();
  private static final long WRITE_STEP = CASE.writeStep();
  private static final int BATCH = CASE.batch();
  private static final Access SOURCE = CASE.source();
  private static final Access TARGET = CASE.target();

  @Override
  void loop(Move move, MemorySegment source, MemorySegment target) {
    if (!CASE.fits(move)) {
      RowKernel.INSTANCE.copy(move, source, target);
      return;
    }
    Walk from = move.from();
    Walk to = move.to();
    long read = from.start() + (SOURCE.checked() ? 0 : source.address());
    long write = to.start() + (TARGET.checked() ? 0 : target.address());
    long planes = move.planes();
    try {
      do {
        copyPlane(move, source, read, target, write);
        read += from.plane();
        write += to.plane();
      } while (--planes != 0);
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  /** Copies rows in batches, the last of which may overlap the one before. */
  private static void copyPlane(
      Move move, MemorySegment source, long read, MemorySegment target, long write) {
    long readStep = BATCH > 1 ? READ_STEP : move.from().row();
    long writeStep = BATCH > 1 ? WRITE_STEP : move.to().row();
    long readTwin = move.from().twin();
    long writeTwin = move.to().twin();
    long last = (long) move.rows() - BATCH;
    for (long row = 0; ; row = Math.min(row + BATCH, last)) {
      long from = read + row * readStep;
      long to = write + row * writeStep;
      copyBatch(source, base(SOURCE, from), target, base(TARGET, to));
      if (TWINNED) {
        copyBatch(source, base(SOURCE, from + readTwin), target, base(TARGET, to + writeTwin));
      }
      if (row == last) {
        return;
      }
    }
  }

  private static long base(Access access, long offset) {
    return access.checked() ? offset : Raw.inBounds(offset);
  }

  /**
   * With constant steps, each access of a batch is one instruction. That needs the JIT to unroll
   * every loop in here whole, which it does up to some eight words, and not for a loop in a loop.
   */
  private static void copyBatch(MemorySegment source, long read, MemorySegment target, long write) {
    if (BATCH > 2) {
      for (int row = 0; row < BATCH; row++) {
        copyWord(source, read + row * READ_STEP, target, write + row * WRITE_STEP);
      }
      return;
    }
    copyRow(source, read, target, write);
    if (BATCH == 2) {
      copyRow(source, read + READ_STEP, target, write + WRITE_STEP);
    }
  }

  /** Copies the widest words that fit, the last of which may overlap the one before. */
  private static void copyRow(MemorySegment source, long read, MemorySegment target, long write) {
    for (int at = 0; at < ROW_BYTES / WORD * WORD; at += WORD) {
      copyWord(source, read + at, target, write + at);
    }
    if (ROW_BYTES % WORD != 0) {
      copyWord(source, read + (ROW_BYTES - WORD), target, write + (ROW_BYTES - WORD));
    }
  }

  private static void copyWord(MemorySegment source, long read, MemorySegment target, long write) {
    MemorySegment in = SOURCE.checked() ? SOURCE.type().cast(source) : Raw.MEMORY;
    MemorySegment out = TARGET.checked() ? TARGET.type().cast(target) : Raw.MEMORY;
    switch (WORD) {
      case 8 -> out.set(JAVA_LONG_UNALIGNED, write, in.get(JAVA_LONG_UNALIGNED, read));
      case 4 -> out.set(JAVA_INT_UNALIGNED, write, in.get(JAVA_INT_UNALIGNED, read));
      case 2 -> out.set(JAVA_SHORT_UNALIGNED, write, in.get(JAVA_SHORT_UNALIGNED, read));
      default -> out.set(JAVA_BYTE, write, in.get(JAVA_BYTE, read));
    }
  }
}
