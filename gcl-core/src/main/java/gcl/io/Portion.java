package gcl.io;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import java.io.IOException;

/**
 * One rank's cells of a field, packed in the order of the file. Any range of the file's bytes holds
 * one range of the packed bytes, so a range is all that two ranks need to agree on.
 *
 * @param byteLayout where they lie in the file, each in a place of its own
 */
record Portion(Box box, ByteLayout byteLayout) {
  /** Something done with cells that lie side by side when they are packed. */
  interface BoxVisitor {
    void visit(Box cells, long packedAt) throws IOException;
  }

  /** Returns how many of the packed bytes lie before a position in the file. */
  long bytesBefore(long position) {
    ByteLayout packed = byteLayout.packed(box);
    long rest = position - byteLayout.at(box);
    if (box.isEmpty() || rest <= 0) {
      return 0;
    }
    long before = 0;
    for (Axis axis : byteLayout.order()) {
      if (box.size(axis) > 1) {
        long index = Math.min(rest / byteLayout.stride(axis), box.size(axis) - 1);
        before += index * packed.stride(axis);
        rest -= index * byteLayout.stride(axis);
      }
    }
    return before + Math.min(rest, byteLayout.cellBytes());
  }

  /** Rounds a number of packed bytes down to whole cells. */
  long roundDown(long bytes) {
    return bytes - bytes % byteLayout.cellBytes();
  }

  /** Rounds a number of packed bytes up to whole cells. */
  long roundUp(long bytes) {
    return roundDown(bytes + byteLayout.cellBytes() - 1);
  }

  /**
   * Visits the cells that a range of the packed bytes touches, in order and in up to five boxes.
   */
  void forEachBox(long from, long to, BoxVisitor visitor) throws IOException {
    ByteLayout packed = byteLayout.packed(box);
    long end = from == to ? 0 : roundUp(to);
    for (long at = roundDown(from); at < end; ) {
      Box cells = box;
      for (Axis axis : byteLayout.order()) {
        long stride = packed.stride(axis);
        int first = box.begin(axis) + (int) (at / stride % box.size(axis));
        long whole = at % stride == 0 ? Math.min((end - at) / stride, box.end(axis) - first) : 0;
        cells = cells.with(axis, first, first + (int) Math.max(whole, 1));
        if (whole > 0) {
          break;
        }
      }
      visitor.visit(cells, at);
      at += byteLayout.bytes(cells);
    }
  }
}
