package gcl.internal.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/**
 * One bulk copy for each row: the plain twin of the tuned kernels, and that for a user's long rows.
 */
final class RowKernel extends Kernel {
  static final Kernel INSTANCE = new RowKernel();

  private RowKernel() {}

  @Override
  void loop(Move move, MemorySegment source, MemorySegment target) {
    Walk from = move.from();
    Walk to = move.to();
    for (int plane = 0; plane < move.planes(); plane++) {
      for (int row = 0; row < move.rows(); row++) {
        long read = from.start() + plane * from.plane() + row * from.row();
        long write = to.start() + plane * to.plane() + row * to.row();
        copyRow(source, read, target, write, move.rowBytes());
        if (move.twinned()) {
          copyRow(source, read + from.twin(), target, write + to.twin(), move.rowBytes());
        }
      }
    }
  }

  /** The form with no layouts would bring along a large path of its own for short copies. */
  private static void copyRow(
      MemorySegment source, long read, MemorySegment target, long write, long bytes) {
    MemorySegment.copy(source, JAVA_BYTE, read, target, JAVA_BYTE, write, bytes);
  }
}
