package gcl.internal.field;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.plan.GhostSpec;
import gcl.memory.Layout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an exchange holds of one field between {@code begin} and {@code end}. A forward exchange
 * holds the ghosts and lets the owned cells be read. A reverse one holds the ghosts and the owned
 * cells that they go into. A redistribution lets its source be read, and holds all of its target.
 */
public final class Hold {
  private enum Use {
    FILL,
    COMBINE,
    READ,
    WRITE
  }

  /** What the accessors get back afterwards. */
  final AccessBounds allocated;

  final AccessBounds readable;
  final AccessBounds writable;
  private final String exchange;
  private final Use use;
  private final @Nullable GhostSpec need;
  private final boolean padded;

  /**
   * Describes the hold on a field of a grid.
   *
   * @param exchange names the exchange in errors
   */
  public static Hold onBoxes(
      String exchange,
      boolean reversed,
      FieldSignature signature,
      GhostSpec need,
      Decomposition cells) {
    Layout layout = signature.layout();
    Box domain = need.points().on(cells).domain();
    Box owned = layout.owned();
    Box readable = layout.allocated();
    Box writable = layout.allocated();
    // What lies outside a window is free, and no box can say so.
    for (Axis axis : need.window().equals(GhostSpec.EVERYWHERE) ? need.axes() : List.<Axis>of()) {
      int minus = need.widths().minus(axis);
      int plus = need.widths().plus(axis);
      int begin = owned.begin(axis);
      int end = owned.end(axis);
      // Ghosts beyond an edge that has no boundary are the solver's.
      boolean wraps = cells.isPeriodic(axis);
      if (minus + plus > 0 && (wraps || begin > 0 || need.walls().bounds(axis, -1))) {
        readable = minus > 0 ? from(readable, axis, begin) : readable;
        writable = from(writable, axis, begin + plus);
      }
      if (minus + plus > 0 && (wraps || end < domain.end(axis) || need.walls().bounds(axis, end))) {
        readable = plus > 0 ? upTo(readable, axis, end) : readable;
        writable = upTo(writable, axis, end - minus);
      }
    }
    return reversed
        ? new Hold(exchange, Use.COMBINE, signature, need, writable, writable)
        : new Hold(exchange, Use.FILL, signature, need, readable, writable);
  }

  /** Describes the hold on a field of a mesh, where any owned element may be one that is sent. */
  public static Hold onLists(String exchange, boolean reversed, FieldSignature signature) {
    Layout layout = signature.layout();
    return reversed
        ? new Hold(exchange, Use.COMBINE, signature, null, layout.allocated(), layout.owned())
        : new Hold(exchange, Use.FILL, signature, null, layout.owned(), layout.owned());
  }

  /** Describes the holds of a redistribution on its source and on its target. */
  public static List<Hold> onCopy(String exchange, FieldSignature source, FieldSignature target) {
    Box none = Box.of(0, 0, 0);
    return List.of(
        new Hold(exchange, Use.READ, source, null, source.layout().allocated(), none),
        new Hold(exchange, Use.WRITE, target, null, none, none));
  }

  private Hold(
      String exchange,
      Use use,
      FieldSignature signature,
      @Nullable GhostSpec need,
      Box readable,
      Box writable) {
    this.exchange = exchange;
    this.use = use;
    this.need = need;
    this.allocated = AccessBounds.of(signature.layout().allocated());
    this.readable = AccessBounds.of(readable);
    this.writable = AccessBounds.of(writable);
    this.padded = !signature.layout().padding().equals(Halo.NONE);
  }

  /** Returns whether all owned cells may be read meanwhile. */
  boolean leavesOwnedCells() {
    return use == Use.FILL || use == Use.READ;
  }

  boolean isRedistribution() {
    return use == Use.READ || use == Use.WRITE;
  }

  /**
   * Returns whether {@code other} may be taken while this is in force. All ranks get the same
   * answer.
   */
  boolean allows(Hold other) {
    if (other.use == Use.READ) {
      return leavesOwnedCells();
    }
    return use == Use.FILL
        && other.use == Use.FILL
        && need != null
        && other.need != null
        && !need.meets(other.need);
  }

  /**
   * Returns whether this hold on a field in {@code field} keeps a call off {@code memory}. A call
   * may read a part of a halo exchange's field, which may be a free row. It may write a part of a
   * padded one, whose padding may be another's cells.
   */
  public boolean forbids(MemorySegment field, MemorySegment memory, boolean writes) {
    long shared = field.asOverlappingSlice(memory).map(MemorySegment::byteSize).orElse(0L);
    return shared > 0 && (shared == field.byteSize() || ((writes || use == Use.WRITE) && !padded));
  }

  @Override
  public String toString() {
    return exchange;
  }

  private static Box from(Box box, Axis axis, int begin) {
    return box.with(axis, Math.min(begin, box.end(axis)), box.end(axis));
  }

  private static Box upTo(Box box, Axis axis, int end) {
    return box.with(axis, box.begin(axis), Math.max(end, box.begin(axis)));
  }
}
