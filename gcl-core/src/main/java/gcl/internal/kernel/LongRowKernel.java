package gcl.internal.kernel;

import static gcl.internal.kernel.Raw.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * {@link RowKernel} for the library's own memory. Through a constant segment, a bulk copy needs no
 * virtual calls, whichever kinds of segment the program has copied elsewhere.
 */
final class LongRowKernel extends Kernel {
  static final Kernel INSTANCE = new LongRowKernel();

  /**
   * The JVM's copy writes vectors of this size wherever a row begins, and so across cache lines.
   */
  private static final int VECTOR_BYTES = 32;

  /** From here on it pays to copy a row's head apart, so that those writes are aligned. */
  private static final int ALIGNED_ROW = 512;

  private LongRowKernel() {}

  @Override
  void loop(Move move, MemorySegment source, MemorySegment target) {
    Walk from = move.from();
    Walk to = move.to();
    long firstRead = source.address() + from.start();
    long firstWrite = target.address() + to.start();
    try {
      for (int plane = 0; plane < move.planes(); plane++) {
        long read = firstRead + plane * from.plane();
        long write = firstWrite + plane * to.plane();
        copyRows(move, read, write);
        if (move.twinned()) { // apart, since memory is quickest in order
          copyRows(move, read + from.twin(), write + to.twin());
        }
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  private static void copyRows(Move move, long read, long write) {
    long bytes = move.rowBytes();
    for (int row = 0; row < move.rows(); row++) {
      long from = Raw.inBounds(read + row * move.from().row());
      long to = Raw.inBounds(write + row * move.to().row());
      long head = 0;
      if (bytes >= ALIGNED_ROW) {
        for (int at = 0; at < VECTOR_BYTES; at += Long.BYTES) {
          MEMORY.set(JAVA_LONG_UNALIGNED, to + at, MEMORY.get(JAVA_LONG_UNALIGNED, from + at));
        }
        head = -to & (VECTOR_BYTES - 1);
      }
      MemorySegment.copy(
          MEMORY, JAVA_BYTE, from + head, MEMORY, JAVA_BYTE, to + head, bytes - head);
    }
  }
}
