package gcl.stencil.internal.run;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.GridField;
import gcl.internal.field.FieldBuffer;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.kernel.Raw;
import gcl.memory.Layout;
import gcl.stencil.internal.analysis.Extents;
import gcl.stencil.internal.cpu.LoopOrder;
import gcl.stencil.internal.cpu.MutableBox;
import java.lang.ref.Reference;

/**
 * Fills the ghosts at the ends of a field's rows from their other ends, along a periodic axis that
 * is not split. A {@link Pass} does so while the rows are in the cache. Otherwise the ends of all
 * rows would be in its rim, and each step would fetch them from memory again.
 */
final class PeriodicRows {
  private final FieldStorage storage;
  private final LoopOrder order;
  private final Box owned;

  /** The offsets of the reads that go along the row. Those on a diagonal also reach other rows. */
  private final Halo reach;

  // In bytes.
  private final long first;
  private final long rowStride;
  private final long planeStride;
  private final long length;
  private final long below;
  private final long above;

  private FieldBuffer buffer;

  /** Takes a field that {@link #canFill} accepts, and a stencil that reads its ghosts. */
  PeriodicRows(GridField field, Version version, LoopOrder order) {
    this.order = order;
    storage = GridAccess.storage(field);
    buffer = storage.buffer();
    owned = field.owned();
    reach =
        version
            .regions()
            .flatMap(region -> region.loads().stream())
            .filter(cell -> cell.field().equals(field) && cell.index(order.row()).offset() != 0)
            .map(Extents::offsets)
            .reduce(Halo.NONE, Extents::max);
    Layout layout = field.layout();
    long valueBytes = field.type().bytes();
    long cellBytes = storage.signature().cellBytes();
    first = layout.index(owned.x0(), owned.y0(), owned.z0()) * valueBytes;
    rowStride = layout.stride(order.middle()) * valueBytes;
    planeStride = layout.stride(order.outer()) * valueBytes;
    length = owned.size(order.row()) * cellBytes;
    below = Math.min(reach.minus(order.row()), layout.halo().minus(order.row())) * cellBytes;
    above = Math.min(reach.plus(order.row()), layout.halo().plus(order.row())) * cellBytes;
  }

  /** Takes a field whose rows are periodic. */
  static boolean canFill(GridField field, Axis row) {
    FieldStorage storage = GridAccess.storage(field);
    return field.decomposition().split(row).parts() == 1
        && field.layout().axes().getFirst() == row
        && field.layout().axes().containsAll(field.decomposition().axes())
        && !field.layout().isPlanar()
        && !field.owned().isEmpty()
        && Extents.width(field.layout().halo(), row) <= field.owned().size(row)
        && storage.signature().cellBytes() % Integer.BYTES == 0
        && !storage.signature().access().checked();
  }

  /** Notes where the field lies now. */
  void bind() {
    buffer = storage.buffer();
  }

  /** Fills the ghosts that the stencil reads at these cells. */
  void fill(MutableBox cells) {
    int firstRow = begin(cells, order.middle());
    int endRow = end(cells, order.middle());
    try {
      for (int plane = begin(cells, order.outer()); plane < end(cells, order.outer()); plane++) {
        for (int row = firstRow; row < endRow; row++) {
          long start = buffer.address + first + plane * planeStride + row * rowStride;
          copy(start + length - below, start - below, below);
          copy(start, start + length, above);
        }
      }
    } finally {
      Reference.reachabilityFence(buffer);
    }
  }

  /** Counts from the first owned cell, as {@link #end} does. */
  private int begin(MutableBox cells, Axis axis) {
    return Math.max(cells.begin(axis) - reach.minus(axis), owned.begin(axis)) - owned.begin(axis);
  }

  private int end(MutableBox cells, Axis axis) {
    return Math.min(cells.end(axis) + reach.plus(axis), owned.end(axis)) - owned.begin(axis);
  }

  private static void copy(long from, long to, long bytes) {
    for (long at = 0; at < bytes; at += Integer.BYTES) {
      Raw.MEMORY.set(
          JAVA_INT_UNALIGNED,
          Raw.inBounds(to + at),
          Raw.MEMORY.get(JAVA_INT_UNALIGNED, Raw.inBounds(from + at)));
    }
  }
}
