package gcl.io;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.netcdf.ByteSource;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/**
 * Cells whose values lie at even strides in one source.
 *
 * @param reversed the axes along which the cells are {@linkplain ByteLayout#mirrored mirrored}
 * @param component the first of those that the layout's cells hold
 */
record StridedSource(
    ByteSource source, Box cells, Set<Axis> reversed, int component, ByteLayout byteLayout) {
  /** Is given a part's values a few at a time. */
  interface PieceConsumer {
    /** Takes the big-endian values of a piece, packed in the order of the file. */
    void accept(StridedSource part, Box piece, MemorySegment stored) throws IOException;
  }

  /** Returns the index of one of its cells, if they are a row along x, without the mirroring. */
  int indexInRow(int i) {
    return reversed.isEmpty() ? i : -1 - i;
  }

  /** Returns whole cells that run forwards. */
  static StridedSource of(ByteSource source, Box cells, ByteLayout byteLayout) {
    return new StridedSource(source, cells, Set.of(), 0, byteLayout);
  }
}
