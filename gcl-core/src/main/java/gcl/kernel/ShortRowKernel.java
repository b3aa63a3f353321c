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
 * constants below, and the JIT folds them, so each copy compiles to one unrolled loop with no test
 * of width or kind in it.
 */
final class ShortRowKernel extends Kernel {
  /** The farthest that a row may lie from the first of its plane. As a mask it tells the JIT so. */
  static final int LARGEST_PLANE = (1 << 30) - 1;

  private static final Specialisation CASE = Specialisation.of(MethodHandles.lookup());
  private static final int ROW_BYTES = CASE.rowBytes();
  private static final int WORD = Math.min(Integer.highestOneBit(ROW_BYTES), Long.BYTES);
  private static final boolean TWINNED = CASE.twinned();
  private static final Access SOURCE = CASE.source();
  private static final Access TARGET = CASE.target();

  @Override
  public void copy(Move move, MemorySegment source, MemorySegment target) {
    Walk from = move.from();
    Walk to = move.to();
    long read = from.start() + (SOURCE.checked() ? 0 : source.address());
    long write = to.start() + (TARGET.checked() ? 0 : target.address());
    try {
      for (int plane = move.planes(); plane > 0; plane--) {
        copyPlane(move, source, read, target, write);
        read += from.plane();
        write += to.plane();
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  /** Four fixed bases and two small offsets make an access one instruction, with no check. */
  private static void copyPlane(
      Move move, MemorySegment source, long read, MemorySegment target, long write) {
    long from = base(SOURCE, read);
    long fromTwin = base(SOURCE, read + move.from().twin());
    long to = base(TARGET, write);
    long toTwin = base(TARGET, write + move.to().twin());
    int readStep = (int) move.from().row();
    int writeStep = (int) move.to().row();
    int readAt = 0;
    int writeAt = 0;
    for (int row = move.rows(); row > 0; row--) {
      copyRow(source, from + readAt, target, to + writeAt);
      if (TWINNED) {
        copyRow(source, fromTwin + readAt, target, toTwin + writeAt);
      }
      readAt = (readAt + readStep) & LARGEST_PLANE;
      writeAt = (writeAt + writeStep) & LARGEST_PLANE;
    }
  }

  private static long base(Access access, long offset) {
    return access.checked() ? offset : Raw.inBounds(offset);
  }

  /** Copies the widest words that fit, the last of which may overlap the one before. */
  private static void copyRow(MemorySegment source, long read, MemorySegment target, long write) {
    for (int at = 0; at < ROW_BYTES - WORD; at += WORD) {
      copyWord(source, read + at, target, write + at);
    }
    copyWord(source, read + (ROW_BYTES - WORD), target, write + (ROW_BYTES - WORD));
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
