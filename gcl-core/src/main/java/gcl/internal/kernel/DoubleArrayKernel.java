package gcl.internal.kernel;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;

/**
 * The kernel for short rows of whole doubles in a user's {@code double[]}, which it indexes itself.
 *
 * <p>Through its segment each access would be checked twice, at a cost that depends on what other
 * code has taught the JIT about segments. This class is a template, as {@link ShortRowKernel} is.
 */
final class DoubleArrayKernel extends Kernel {
  private static final Specialisation CASE = Specialisation.of(MethodHandles.lookup());
  private static final int WORDS = CASE.rowBytes() / Double.BYTES;
  private static final boolean TWINNED = CASE.twinned();
  private static final boolean FROM_ARRAY = CASE.source().checked();
  private static final boolean TO_ARRAY = CASE.target().checked();
  private static final double[] NONE = {};

  @Override
  void loop(Move move, MemorySegment source, MemorySegment target) {
    if (!CASE.fits(move)
        || !move.inWholeWords()
        || (FROM_ARRAY && !showsItsArray(source))
        || (TO_ARRAY && !showsItsArray(target))) {
      RowKernel.INSTANCE.copy(move, source, target);
      return;
    }
    double[] in = FROM_ARRAY ? array(source) : NONE;
    double[] out = TO_ARRAY ? array(target) : NONE;
    long read = source.address() + move.from().start();
    long write = target.address() + move.to().start();
    try {
      for (int plane = 0; plane < move.planes(); plane++) {
        copyPlane(move, in, read, out, write);
        read += move.from().plane();
        write += move.to().plane();
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  /** A read-only segment hides its array, and a slice may begin inside a double. */
  private static boolean showsItsArray(MemorySegment segment) {
    return !segment.isReadOnly() && segment.address() % Double.BYTES == 0;
  }

  /** The JIT removes the {@code Optional}. */
  private static double[] array(MemorySegment segment) {
    return (double[]) Access.DOUBLES.type().cast(segment).heapBase().orElseThrow();
  }

  /** Here {@code read} and {@code write} are addresses, or bytes from an array's start. */
  private static void copyPlane(Move move, double[] in, long read, double[] out, long write) {
    long readStep = move.from().row();
    long writeStep = move.to().row();
    long readTwin = move.from().twin();
    long writeTwin = move.to().twin();
    for (long rows = move.rows(); rows != 0; rows--) {
      for (int n = 0; n < WORDS; n++) {
        copyWord(in, read, out, write, n);
      }
      for (int n = 0; TWINNED && n < WORDS; n++) {
        copyWord(in, read + readTwin, out, write + writeTwin, n);
      }
      read += readStep;
      write += writeStep;
    }
  }

  private static void copyWord(double[] in, long read, double[] out, long write, int n) {
    long at = (long) n * Double.BYTES;
    long bits =
        FROM_ARRAY
            ? Double.doubleToRawLongBits(in[index(read) + n])
            : Raw.MEMORY.get(JAVA_LONG_UNALIGNED, Raw.inBounds(read) + at);
    if (TO_ARRAY) {
      out[index(write) + n] = Double.longBitsToDouble(bits);
    } else {
      Raw.MEMORY.set(JAVA_LONG_UNALIGNED, Raw.inBounds(write) + at, bits);
    }
  }

  private static int index(long bytes) {
    return (int) (bytes >> 3);
  }
}
