package gcl.internal.kernel;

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
  private static final int ROW_WORDS = Math.ceilDiv(ROW_BYTES, WORD);
  private static final boolean TWINNED = CASE.twinned();
  private static final long READ_STEP = CASE.readStep();
  private static final long WRITE_STEP = CASE.writeStep();
  private static final int BATCH = CASE.batch();

  /** Whether one loop copies a batch. A loop of just one or two words might not be unrolled. */
  private static final boolean ONE_LOOP = ROW_WORDS <= 2;

  private static final int WORDS = ONE_LOOP ? BATCH * ROW_WORDS : ROW_WORDS;
  private static final boolean SECOND_LOOP = !ONE_LOOP && BATCH == 2;
  private static final Access SOURCE = CASE.source();
  private static final Access TARGET = CASE.target();

  private static final Sign SIGN = CASE.sign();
  private static final long SIGN_BIT = 1L << (WORD * Byte.SIZE - 1);

  /** A word becomes {@code ((word & KEPT) ^ FLIPPED) + ADDED}, which the JIT folds. */
  private static final long KEPT = SIGN == Sign.ZERO_REAL || SIGN == Sign.ZERO_INTEGER ? 0 : -1;

  private static final long FLIPPED =
      SIGN == Sign.NEGATE_INTEGER
          ? -1
          : SIGN == Sign.FLIP_REAL || SIGN == Sign.ZERO_REAL ? SIGN_BIT : 0;
  private static final long ADDED = SIGN == Sign.NEGATE_INTEGER ? 1 : 0;

  @Override
  public boolean copiesBits() {
    return SIGN == Sign.KEEP;
  }

  @Override
  void loop(Move move, MemorySegment source, MemorySegment target) {
    if (!CASE.fits(move)) {
      if (SIGN != Sign.KEEP) {
        throw new IllegalArgumentException(move + " does not fit " + CASE);
      }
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

  /**
   * Copies rows in batches, the last of which may overlap the one before.
   *
   * <p>The JIT unrolls the short loops whole, which leaves one instruction for each access. They
   * and their calls have to stand here, one by one. It does not unroll a loop of loops; a helper
   * that held one would compile to too much code to be inlined; and whether a helper's own helpers
   * are inlined depends on how far it happens to have been profiled.
   */
  private static void copyPlane(
      Move move, MemorySegment source, long read, MemorySegment target, long write) {
    long readStep = BATCH > 1 ? READ_STEP : move.from().row();
    long writeStep = BATCH > 1 ? WRITE_STEP : move.to().row();
    long readTwin = move.from().twin();
    long writeTwin = move.to().twin();
    long last = (long) move.rows() - BATCH;
    long row = -BATCH;
    do {
      row = Math.min(row + BATCH, last);
      long from = base(SOURCE, read + row * readStep);
      long to = base(TARGET, write + row * writeStep);
      for (int n = 0; n < WORDS; n++) {
        copyWord(source, from + offset(n, READ_STEP), target, to + offset(n, WRITE_STEP));
      }
      for (int n = 0; SECOND_LOOP && n < WORDS; n++) {
        copyWord(source, from + READ_STEP + offset(n, 0), target, to + WRITE_STEP + offset(n, 0));
      }
      from = base(SOURCE, from + readTwin);
      to = base(TARGET, to + writeTwin);
      for (int n = 0; TWINNED && n < WORDS; n++) {
        copyWord(source, from + offset(n, READ_STEP), target, to + offset(n, WRITE_STEP));
      }
      for (int n = 0; TWINNED && SECOND_LOOP && n < WORDS; n++) {
        copyWord(source, from + READ_STEP + offset(n, 0), target, to + WRITE_STEP + offset(n, 0));
      }
    } while (row != last);
  }

  private static long base(Access access, long offset) {
    return access.checked() ? offset : Raw.inBounds(offset);
  }

  /** Returns where word {@code n} lies. The last of a row may overlap the one before. */
  private static long offset(int n, long step) {
    int row = ONE_LOOP ? n / ROW_WORDS : 0;
    int at = (ONE_LOOP ? n % ROW_WORDS : n) * WORD;
    return row * step + (ROW_BYTES % WORD == 0 ? at : Math.min(at, ROW_BYTES - WORD));
  }

  private static void copyWord(MemorySegment source, long read, MemorySegment target, long write) {
    MemorySegment in = SOURCE.checked() ? SOURCE.type().cast(source) : Raw.MEMORY;
    MemorySegment out = TARGET.checked() ? TARGET.type().cast(target) : Raw.MEMORY;
    switch (WORD) {
      case 8 ->
          out.set(
              JAVA_LONG_UNALIGNED,
              write,
              ((in.get(JAVA_LONG_UNALIGNED, read) & KEPT) ^ FLIPPED) + ADDED);
      case 4 ->
          out.set(
              JAVA_INT_UNALIGNED,
              write,
              ((in.get(JAVA_INT_UNALIGNED, read) & (int) KEPT) ^ (int) FLIPPED) + (int) ADDED);
      case 2 ->
          out.set(
              JAVA_SHORT_UNALIGNED,
              write,
              (short) (((in.get(JAVA_SHORT_UNALIGNED, read) & KEPT) ^ FLIPPED) + ADDED));
      default ->
          out.set(JAVA_BYTE, write, (byte) (((in.get(JAVA_BYTE, read) & KEPT) ^ FLIPPED) + ADDED));
    }
  }
}
