package gcl.internal.topology;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.geometry.Halo;
import gcl.geometry.Pivot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns the {@link Edges} of a grid into the seams of one field. Positions here count half cells:
 * cell {@code i} lies at {@code 2i + 1}, and the staggered point {@code i} at {@code 2i}.
 */
public final class GridSeams {
  /** Across a fold or a pole, both horizontal components of a vector change sign. */
  private static final IndexMap HALF_TURN = IndexMap.IDENTITY.reversing(X, 0).reversing(Y, 0);

  private final Box domain;
  private final Box all;
  private final List<Axis> axes;
  private final Set<Axis> staggered;
  private final List<Seam> seams = new ArrayList<>();

  private GridSeams(Box domain, List<Axis> axes, Set<Axis> staggered) {
    this.domain = domain;
    this.all = domain.grow(Halo.of(Topology.BEYOND));
    this.axes = axes;
    this.staggered = staggered;
  }

  /** Returns a domain that wraps around along these axes. */
  public static Topology.Single periodic(Box domain, List<Axis> axes) {
    var field = new GridSeams(domain, axes, Set.of());
    axes.forEach(axis -> field.wrap(axis, List.of()));
    return new Topology.Single(domain, field.seams);
  }

  /** Returns the topology of a field that has these of the axes, given who owns its points. */
  public static Topology.Single of(Decomposition points, List<Axis> axes) {
    Edges edges = points.edges();
    var field =
        new GridSeams(CartesianPartition.onAxes(points.domain(), axes), axes, points.staggered());
    // Axes with no shift come first, so that a point is wrapped along them after each shift.
    axes.stream()
        .filter(points::isPeriodic)
        .sorted(Comparator.comparing(axis -> !edges.wrapsPlainly(axis)))
        .forEach(axis -> field.wrap(axis, edges.shifts()));
    if (axes.contains(Y)) {
      edges.fold().ifPresent(field::fold);
      if (edges.hasPoles()) {
        field.poles();
      }
    }
    return new Topology.Single(field.domain, field.seams);
  }

  /** Returns the first row in which the fold makes some of a field's own points copies, if any. */
  public static OptionalInt firstRowOfDuplicates(Decomposition points, List<Axis> axes) {
    if (points.edges().fold().isEmpty()) {
      return OptionalInt.empty();
    }
    Topology.Single topology = of(points, axes);
    return topology.seams().stream()
        .map(seam -> seam.box().intersect(topology.domain()))
        .filter(box -> !box.isEmpty())
        .mapToInt(Box::y0)
        .min();
  }

  private void wrap(Axis axis, List<Edges.Shift> shifts) {
    IndexMap fromBelow = IndexMap.shift(axis, domain.size(axis));
    for (Edges.Shift shift : shifts) {
      if (shift.across() == axis && axes.contains(shift.along())) {
        int period = domain.size(shift.along());
        int shortest = Math.floorMod((long) shift.cells() + period / 2, period) - period / 2;
        fromBelow = fromBelow.andThen(IndexMap.shift(shift.along(), shortest));
      }
    }
    int furthest = Math.max(Topology.BEYOND, domain.size(axis) / 2); // as a shift can carry a point
    int begin = domain.begin(axis);
    int end = domain.end(axis);
    seams.add(new Seam(all.with(axis, begin - furthest, begin), fromBelow));
    seams.add(new Seam(all.with(axis, end, end + furthest), fromBelow.inverse()));
  }

  /**
   * All that lies above the line of the fold is a copy, and so is the eastern half of that line.
   */
  private void fold(Pivot pivot) {
    int pivotX = pivot == Pivot.T ? 1 : 0;
    long line = 2L * cellsInY() - (pivot == Pivot.F ? 0 : 1);
    IndexMap map = mirror(mirror(IndexMap.IDENTITY, X, pivotX), Y, line);
    int above = firstBeyond(Y, line);
    seams.add(new Seam(all.with(Y, above, all.y1()), Lattice.ONLY, map, HALF_TURN));
    if (axes.contains(X) && above > firstBeyond(Y, line - 1)) {
      Box row = all.with(Y, above - 1, above);
      Box east = row.with(X, firstBeyond(X, (long) domain.size(X) + pivotX), domain.x1());
      Box westOfPivot = row.with(X, 0, firstBeyond(X, pivotX - 1));
      Stream.of(east, westOfPivot)
          .forEach(box -> seams.add(new Seam(box, Lattice.ONLY, map, HALF_TURN)));
    }
  }

  private void poles() {
    IndexMap opposite = IndexMap.shift(X, axes.contains(X) ? domain.size(X) / 2 : 0);
    IndexMap south = mirror(opposite, Y, 0);
    IndexMap north = mirror(opposite, Y, 2L * cellsInY());
    seams.add(new Seam(all.with(Y, all.y0(), 0), Lattice.ONLY, south, HALF_TURN));
    seams.add(new Seam(all.with(Y, domain.y1(), all.y1()), Lattice.ONLY, north, HALF_TURN));
  }

  /** Returns a map that also mirrors an axis in a position. */
  private IndexMap mirror(IndexMap map, Axis axis, long position) {
    return axes.contains(axis)
        ? map.reversing(axis, Math.toIntExact(position - offset(axis)))
        : map;
  }

  /** Returns the first index whose point lies beyond a position. */
  private int firstBeyond(Axis axis, long position) {
    return (int) Math.floorDiv(position - offset(axis), 2) + 1;
  }

  /** Returns the position of the point 0. */
  private int offset(Axis axis) {
    return staggered.contains(axis) ? 0 : 1;
  }

  private int cellsInY() {
    return domain.size(Y) - (staggered.contains(Y) ? 1 : 0);
  }
}
