package gcl.internal.field;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.internal.plan.Blocks;
import gcl.internal.plan.BoundarySet;
import gcl.internal.plan.GhostSpec;
import gcl.internal.topology.CartesianPartition;
import gcl.memory.Layout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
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
  private final @Nullable GhostSpec ghosts;
  private final boolean padded;

  /** Whether the exchange writes owned points, which seams duplicate. */
  private final boolean hasDuplicates;

  /**
   * Describes the hold on a field of a grid.
   *
   * @param exchange names the exchange in errors
   */
  public static Hold onBoxes(
      String exchange, boolean reversed, FieldStorage field, GhostSpec ghosts) {
    FieldSignature signature = field.signature();
    Layout layout = signature.layout();
    IndexSpace cells = field.gridState().space().at(new Points(Set.of(), ghosts.points().levels()));
    Blocks blocks = cells.blocks().orElseThrow();
    int tile = cells.tile();
    Box domain = ghosts.points().on(blocks.tiles().get(tile)).domain();
    BoundarySet walls = ghosts.boundaries().onTile(tile);
    Box owned = layout.owned();
    Box readable = layout.allocated();
    Box writable = layout.allocated();
    // What lies outside a window is free, and no box can say so.
    for (Axis axis :
        ghosts.window().equals(GhostSpec.EVERYWHERE) ? ghosts.axes() : List.<Axis>of()) {
      int minus = ghosts.widths().minus(axis);
      int plus = ghosts.widths().plus(axis);
      int begin = owned.begin(axis);
      int end = owned.end(axis);
      // Ghosts beyond an edge that has no boundary are the solver's.
      boolean joinedBelow = cells.joinsBelow(axis);
      boolean joinedAbove = cells.joinsAbove(axis);
      if (minus + plus > 0 && (joinedBelow || begin > 0 || walls.hasBelow(axis))) {
        readable = minus > 0 ? from(readable, axis, begin) : readable;
        writable = from(writable, axis, begin + plus);
      }
      if (minus + plus > 0 && (joinedAbove || end < domain.end(axis) || walls.hasAbove(axis))) {
        readable = plus > 0 ? upTo(readable, axis, end) : readable;
        writable = upTo(writable, axis, end - minus);
      }
    }
    Box originals = blocks.connectivity().withoutDuplicates(tile, ghosts);
    if (!blocks.connectivity().isPlain() && ghosts.window().equals(GhostSpec.EVERYWHERE)) {
      readable = readable.intersect(originals);
      writable =
          writable.intersect(
              CartesianPartition.onAxes(cells.interior(ghosts.widths()), ghosts.axes()));
    }
    // All ranks must refuse the same calls, whether or not they hold the duplicates.
    boolean hasDuplicates =
        IntStream.range(0, blocks.tiles().size())
            .anyMatch(
                n ->
                    !blocks
                        .connectivity()
                        .withoutDuplicates(n, ghosts)
                        .equals(GhostSpec.EVERYWHERE));
    return reversed
        ? new Hold(exchange, Use.COMBINE, signature, ghosts, writable, writable, hasDuplicates)
        : new Hold(exchange, Use.FILL, signature, ghosts, readable, writable, hasDuplicates);
  }

  /** Describes the hold on a field of a mesh, where any owned element may be one that is sent. */
  public static Hold onLists(String exchange, boolean reversed, FieldSignature signature) {
    Layout layout = signature.layout();
    return reversed
        ? new Hold(exchange, Use.COMBINE, signature, layout.allocated(), layout.owned())
        : new Hold(exchange, Use.FILL, signature, layout.owned(), layout.owned());
  }

  /** Describes the hold of a redistribution on its source. */
  public static Hold onSource(String exchange, FieldSignature source) {
    return new Hold(exchange, Use.READ, source, source.layout().allocated(), Box.of(0, 0, 0));
  }

  /** Describes that on its target. */
  public static Hold onTarget(String exchange, FieldSignature target) {
    return new Hold(exchange, Use.WRITE, target, Box.of(0, 0, 0), Box.of(0, 0, 0));
  }

  private Hold(String exchange, Use use, FieldSignature signature, Box readable, Box writable) {
    this(exchange, use, signature, null, readable, writable, /* hasDuplicates= */ false);
  }

  private Hold(
      String exchange,
      Use use,
      FieldSignature signature,
      @Nullable GhostSpec ghosts,
      Box readable,
      Box writable,
      boolean hasDuplicates) {
    this.hasDuplicates = hasDuplicates;
    this.exchange = exchange;
    this.use = use;
    this.ghosts = ghosts;
    this.allocated = AccessBounds.of(signature.layout().allocated());
    this.readable = AccessBounds.of(readable);
    this.writable = AccessBounds.of(writable);
    this.padded = !signature.layout().padding().equals(Halo.NONE);
  }

  /** Returns whether all owned cells may be read meanwhile. */
  boolean leavesOwnedCells() {
    return (use == Use.FILL && !hasDuplicates) || use == Use.READ;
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
        && ghosts != null
        && other.ghosts != null
        && !ghosts.meets(other.ghosts, hasDuplicates);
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
