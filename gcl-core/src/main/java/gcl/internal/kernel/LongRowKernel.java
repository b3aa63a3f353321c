package gcl.internal.kernel;

import static gcl.internal.kernel.Raw.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * {@link RowKernel} for the library's own memory. Through a constant segment, a bulk copy needs no
 * virtual calls, whichever kinds of segment the program has copied elsewhere.
 */
final class LongRowKernel extends Kernel {
  static final Kernel INSTANCE = new LongRowKernel();

  private LongRowKernel() {}

  @Override
  void loop(Move move, MemorySegment source, MemorySegment target) {
    Walk from = move.from();
    Walk to = move.to();
    long firstRead = source.address() + from.start();
    long firstWrite = target.address() + to.start();
    long bytes = move.rowBytes();
    try {
      for (int plane = 0; plane < move.planes(); plane++) {
        for (int row = 0; row < move.rows(); row++) {
          long read = firstRead + plane * from.plane() + row * from.row();
          long write = firstWrite + plane * to.plane() + row * to.row();
          MemorySegment.copy(MEMORY, JAVA_BYTE, read, MEMORY, JAVA_BYTE, write, bytes);
          if (move.twinned()) {
            read += from.twin();
            write += to.twin();
            MemorySegment.copy(MEMORY, JAVA_BYTE, read, MEMORY, JAVA_BYTE, write, bytes);
          }
        }
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }
}
