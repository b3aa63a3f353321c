package gcl.kernel;

import java.lang.foreign.MemorySegment;

/** One bulk copy for each row: the kernel for long rows, and the plain twin of the tuned one. */
final class RowKernel extends Kernel {
  @Override
  public void copy(Move move, MemorySegment source, MemorySegment target) {
    Walk from = move.from();
    Walk to = move.to();
    for (int plane = 0; plane < move.planes(); plane++) {
      for (int row = 0; row < move.rows(); row++) {
        long read = from.start() + plane * from.plane() + row * from.row();
        long write = to.start() + plane * to.plane() + row * to.row();
        MemorySegment.copy(source, read, target, write, move.rowBytes());
        if (move.twinned()) {
          MemorySegment.copy(
              source, read + from.twin(), target, write + to.twin(), move.rowBytes());
        }
      }
    }
  }
}
