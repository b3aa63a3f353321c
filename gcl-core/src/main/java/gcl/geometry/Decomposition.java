package gcl.geometry;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/**
 * A grid's cells, dealt to ranks in boxes. Any rank can ask about any other, with no message. A
 * grid and a field each have one, and {@code GridSpec.decompose} gives one with no job.
 */
public final class Decomposition {
  private static final Split ABSENT = Split.of(1);

  private final List<Split> splits;
  private final Edges edges;
  private final Set<Axis> staggered;
  private final ProcessGrid processGrid;

  private Decomposition(List<Split> splits, Edges edges, Set<Axis> staggered) {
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

  /** Does the same for a grid whose edges are joined in any way. */
  public static Decomposition of(List<Split> splits, Edges edges) {
    return new Decomposition(splits, edges, Set.of());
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

  /** Returns the number of ranks along each axis. */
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
    return new Decomposition(points, edges, axes);
  }

  Decomposition withSplits(List<Split> others) {
    return new Decomposition(others, edges, staggered);
  }

  /** Returns the cells that a rank owns, which may be none. */
  public Box owned(int rank) {
    Box owned = domain();
    for (Axis axis : axes()) {
      int part = processGrid.coordinate(rank, axis);
      owned = owned.with(axis, split(axis).begin(part), split(axis).end(part));
    }
    return owned;
  }

  /** Returns the rank that owns a cell or its periodic image; empty beyond any other edge. */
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
        ? OptionalInt.of(
            processGrid.rank(split(X).partOf(x), split(Y).partOf(y), split(Z).partOf(z)))
        : OptionalInt.empty();
  }

  /**
   * Returns the rank {@code offset} places along an axis; empty past an edge that does not wrap.
   */
  public OptionalInt neighbour(int rank, Axis axis, int offset) {
    int own = processGrid.coordinate(rank, axis);
    int other = wrap(axis, Math.addExact(own, offset), processGrid.size(axis));
    int step = axis.pick(processGrid.y() * processGrid.z(), processGrid.z(), 1);
    return other >= 0 && other < processGrid.size(axis)
        ? OptionalInt.of(rank + (other - own) * step)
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
        && (edges.fold().isEmpty() || staggered.equals(that.staggered));
  }

  @Override
  public int hashCode() {
    return splits.hashCode() * 31 + edges.periodic().size();
  }

  @Override
  public String toString() {
    Box domain = domain();
    return "%dx%dx%d cells on %s ranks, %s"
        .formatted(domain.x1(), domain.y1(), domain.z1(), processGrid, edges);
  }

  private int wrap(Axis axis, long index, int period) {
    return isPeriodic(axis) ? Math.floorMod(index, period) : (int) index;
  }
}
