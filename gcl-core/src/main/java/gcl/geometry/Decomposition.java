package gcl.geometry;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A grid's cells, dealt to ranks in boxes. Any rank can ask about any other, with no message. A
 * grid and a field each have one, and {@code GridSpec.decompose} gives one with no job.
 *
 * <p>The boxes are the <em>parts</em> of the {@link #processGrid}. Part {@code n} is rank {@code
 * n}'s, unless a mask has left some parts without a rank. Their cells are the <em>gaps</em>.
 */
public final class Decomposition {
  private static final Split ABSENT = Split.of(1);

  private final List<Split> splits;
  private final Edges edges;
  private final Set<Axis> staggered;
  private final ProcessGrid processGrid;

  /** The part of each rank that has one, ascending, if there are gaps. */
  private final int @Nullable [] kept;

  private Decomposition(
      List<Split> splits, Edges edges, Set<Axis> staggered, int @Nullable [] kept) {
    this.kept = kept;
    this.splits = List.copyOf(splits);
    this.edges = edges;
    this.staggered = Set.copyOf(staggered);
    if (splits.isEmpty() || splits.size() > 3) {
      throw new IllegalArgumentException(
          "a grid cannot have " + splits.size() + " axes; give 1, 2 or 3");
    }
    edges.requireFit(axes(), split(X).cells());
    this.processGrid = new ProcessGrid(split(X).parts(), split(Y).parts(), split(Z).parts());
  }

  /** Returns a grid with as many axes as there are splits. */
  public static Decomposition of(List<Split> splits, Set<Axis> periodic) {
    return of(splits, Edges.OPEN.withPeriodic(periodic));
  }

  /** Returns the decomposition with these splits, of a grid whose edges are joined in any way. */
  public static Decomposition of(List<Split> splits, Edges edges) {
    return new Decomposition(splits, edges, Set.of(), null);
  }

  /** Returns the axes that the grid has. */
  public List<Axis> axes() {
    return List.of(Axis.values()).subList(0, splits.size());
  }

  /** Returns all cells of the grid. */
  public Box domain() {
    return Box.of(split(X).cells(), split(Y).cells(), split(Z).cells());
  }

  /** Returns how an axis is split. One that the grid lacks is a single cell on a single rank. */
  public Split split(Axis axis) {
    int index = axis.index();
    return index < splits.size() ? splits.get(index) : ABSENT;
  }

  /** Returns whether the last cell of an axis is followed by its first. */
  public boolean isPeriodic(Axis axis) {
    return edges.periodic().contains(axis);
  }

  /** Returns how the edges are joined. */
  public Edges edges() {
    return edges;
  }

  /** Returns the axes along which these points lie between the cells. */
  public Set<Axis> staggered() {
    return staggered;
  }

  /** Returns the number of parts along each axis. */
  public ProcessGrid processGrid() {
    return processGrid;
  }

  /**
   * Returns who owns the points that lie between the cells along these axes. Point {@code i} is the
   * lower face of cell {@code i}, and has its owner. An axis that is not periodic has one more
   * point, which goes with the last cell.
   */
  public Decomposition staggered(Set<Axis> axes) {
    List<Split> points = new ArrayList<>();
    for (Axis axis : axes()) {
      points.add(axes.contains(axis) && !isPeriodic(axis) ? split(axis).extended() : split(axis));
    }
    return new Decomposition(points, edges, axes, kept);
  }

  Decomposition withSplits(List<Split> others) {
    return new Decomposition(others, edges, staggered, kept);
  }

  /**
   * Returns this decomposition with ranks for only some parts. Rank {@code n} gets the nth lowest,
   * and any further ranks own nothing.
   */
  public Decomposition keeping(int... parts) {
    int[] sorted = IntStream.of(parts).sorted().distinct().toArray();
    IntStream.of(sorted).forEach(part -> Objects.checkIndex(part, processGrid.ranks()));
    return new Decomposition(
        splits, edges, staggered, sorted.length < processGrid.ranks() ? sorted : null);
  }

  /** Returns whether any part has no rank. */
  public boolean hasGaps() {
    return kept != null;
  }

  /** Returns whether another has the same process grid and gaps, wherever its cuts lie. */
  public boolean hasPartsOf(Decomposition other) {
    return processGrid.equals(other.processGrid) && Arrays.equals(kept, other.kept);
  }

  /** Returns a rank's part. It has none if it is left over by a mask. */
  public OptionalInt partOf(int rank) {
    return kept == null
        ? OptionalInt.of(rank)
        : rank < kept.length ? OptionalInt.of(kept[rank]) : OptionalInt.empty();
  }

  /** Returns a part's rank, unless it is a gap. */
  public OptionalInt rankOf(int part) {
    int rank = kept == null ? part : Arrays.binarySearch(kept, part);
    return rank < 0 ? OptionalInt.empty() : OptionalInt.of(rank);
  }

  /** Returns the cells of a part, which may be none. */
  public Box cellsOf(int part) {
    Box cells = domain();
    for (Axis axis : axes()) {
      int place = processGrid.coordinate(part, axis);
      cells = cells.with(axis, split(axis).begin(place), split(axis).end(place));
    }
    return cells;
  }

  /** Returns the cells that a rank owns, which may be none. */
  public Box owned(int rank) {
    OptionalInt part = partOf(rank);
    return part.isPresent() ? cellsOf(part.getAsInt()) : Box.of(0, 0, 0);
  }

  /**
   * Returns the rank that owns a cell or its periodic image; empty beyond any other edge, and in a
   * gap.
   */
  public OptionalInt owner(int i, int j, int k) {
    Box domain = domain();
    long[] at = {i, j, k};
    for (Edges.Shift shift : edges.shifts()) {
      long periods = Math.floorDiv(at[shift.across().index()], domain.size(shift.across()));
      at[shift.along().index()] -= periods * shift.cells();
    }
    int x = wrap(X, at[0], domain.x1());
    int y = wrap(Y, at[1], domain.y1());
    int z = wrap(Z, at[2], domain.z1());
    return domain.contains(x, y, z)
        ? rankOf(processGrid.rank(split(X).partOf(x), split(Y).partOf(y), split(Z).partOf(z)))
        : OptionalInt.empty();
  }

  /**
   * Returns the rank {@code offset} places along an axis; empty past an edge that does not wrap,
   * and in a gap.
   */
  public OptionalInt neighbour(int rank, Axis axis, int offset) {
    OptionalInt part = partOf(rank);
    if (part.isEmpty()) {
      return OptionalInt.empty();
    }
    int own = processGrid.coordinate(part.getAsInt(), axis);
    int other = wrap(axis, Math.addExact(own, offset), processGrid.size(axis));
    int step = axis.pick(processGrid.y() * processGrid.z(), processGrid.z(), 1);
    return other >= 0 && other < processGrid.size(axis)
        ? rankOf(part.getAsInt() + (other - own) * step)
        : OptionalInt.empty();
  }

  /**
   * Returns a rank's cells whose stencil, reaching as far as {@code reach}, meets no ghost and no
   * point that a fold duplicates.
   */
  public Box interior(int rank, Halo reach) {
    Box interior = owned(rank);
    for (Axis axis : axes()) {
      int begin = Math.min(interior.begin(axis) + reach.minus(axis), interior.end(axis));
      interior = interior.with(axis, begin, Math.max(interior.end(axis) - reach.plus(axis), begin));
    }
    // A pole's own row of faces is one more that a reverse exchange adds to.
    int firstRow = edges.hasPoles() ? reach.yMinus() + 1 : 0;
    int cellRows = split(Y).cells() - (staggered.contains(Y) ? 1 : 0);
    int endRow =
        edges
            .fold()
            .map(pivot -> cellRows - (pivot == Pivot.F ? 0 : 1) - reach.yPlus())
            .orElse(interior.y1());
    int begin = Math.clamp(firstRow, interior.y0(), interior.y1());
    return interior.with(Y, begin, Math.clamp(endRow, begin, interior.y1()));
  }

  /**
   * Returns a rank's cells that are not in its {@link #interior}, as boxes that are not empty and
   * do not overlap.
   */
  public List<Box> rim(int rank, Halo reach) {
    return owned(rank).without(interior(rank, reach));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Decomposition that
        && splits.equals(that.splits)
        && edges.equals(that.edges)
        && Arrays.equals(kept, that.kept)
        && (edges.fold().isEmpty() || staggered.equals(that.staggered));
  }

  @Override
  public int hashCode() {
    return (splits.hashCode() * 31 + Arrays.hashCode(kept)) * 31 + edges.periodic().size();
  }

  @Override
  public String toString() {
    Box domain = domain();
    return "%dx%dx%d cells on %s%s ranks, %s"
        .formatted(
            domain.x1(),
            domain.y1(),
            domain.z1(),
            kept == null ? "" : kept.length + " of ",
            processGrid,
            edges);
  }

  private int wrap(Axis axis, long index, int period) {
    return isPeriodic(axis) ? Math.floorMod(index, period) : (int) index;
  }
}
