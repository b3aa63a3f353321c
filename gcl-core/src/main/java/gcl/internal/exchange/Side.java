package gcl.internal.exchange;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.field.FieldSignature;
import gcl.internal.kernel.Access;
import gcl.internal.kernel.Rows;
import gcl.internal.kernel.Walk;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.IndexList;
import gcl.internal.plan.Indexing;
import gcl.memory.Layout;
import java.util.List;

/**
 * One end of a copy, in bytes.
 *
 * @param cell from a cell to the next in its row
 * @param bytes what a move has to stay within
 */
record Side(Walk walk, long cell, Rows rows, long bytes) {
  /** Returns cells that lie side by side in a buffer, from {@code offset} on. */
  static Side inBuffer(long offset, long cellBytes, Box box, List<Axis> order, long bytes) {
    long row = cellBytes * box.size(order.get(0));
    var walk = new Walk(offset, row, row * box.size(order.get(1)), 0);
    return new Side(walk, cellBytes, Rows.inOrder(Access.UNCHECKED), bytes);
  }

  /** Returns cells of a field, in rows along the first of these three axes. */
  static Side inField(FieldSignature signature, CopyRegion end, List<Axis> order) {
    Layout layout = signature.layout();
    Box box = end.box();
    long value = signature.type().bytes();
    long cell = signature.cellBytes();
    Rows plain = Rows.inOrder(signature.access());
    return switch (end.indexing()) {
      case Indexing.Direct _ -> {
        long start = layout.index(box.x0(), box.y0(), box.z0()) * value;
        long row = layout.stride(order.get(1)) * value;
        var walk = new Walk(start, row, layout.stride(order.get(2)) * value, 0);
        yield new Side(walk, layout.stride(order.get(0)) * value, plain, signature.bytes());
      }
      case Indexing.Packed packed -> {
        long row = packed.stride(order.get(1)) * cell;
        var walk = new Walk(packed.start(box) * cell, row, packed.stride(order.get(2)) * cell, 0);
        yield new Side(walk, cell, plain, signature.bytes());
      }
      case IndexList list -> {
        // This throws unless the whole list lies in the field, which leaves nothing to prove.
        long _ = layout.index(list.greatest(), 0, 0);
        var walk = new Walk(layout.index(0, 0, 0) * value, 0, 0, 0);
        yield new Side(
            walk, cell, new Rows(signature.access(), list.indices(), box.x0()), Long.MAX_VALUE);
      }
    };
  }

  /** Returns the walk that takes each cell of the first row for a row. */
  Walk alongRow() {
    return new Walk(walk.start(), cell, 0, 0);
  }

  /** Returns the walk through one plane that takes each column for a plane of single cells. */
  Walk byColumns(int plane) {
    return new Walk(walk.start() + plane * walk.plane(), walk.row(), cell, 0);
  }
}
