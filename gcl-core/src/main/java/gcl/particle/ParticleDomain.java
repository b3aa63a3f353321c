package gcl.particle;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.ProcessGrid;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The box and who owns which part of it, as one rank sees it. */
final class ParticleDomain {
  private final Slabs[] axes;
  private final ProcessGrid grid;
  private final int rank;
  private final int[] own;
  private final boolean hasCells;

  /** With {@code hasCells}, the axes are split as those of a solver's grid. */
  ParticleDomain(List<Slabs> axes, boolean hasCells, ProcessGrid grid, int rank) {
    this.hasCells = hasCells;
    this.axes = axes.toArray(Slabs[]::new);
    this.grid = grid;
    this.rank = rank;
    this.own = axes.stream().mapToInt(slabs -> grid.coordinate(rank, slabs.axis())).toArray();
  }

  int dimensions() {
    return axes.length;
  }

  ProcessGrid grid() {
    return grid;
  }

  int rank() {
    return rank;
  }

  Slabs along(int axis) {
    return axes[axis];
  }

  /** Returns this rank's slab along an axis. */
  int ownSlab(int axis) {
    return own[axis];
  }

  /** Returns an axis's place among a position's coordinates. */
  int indexOf(Axis axis) {
    int index = axis.index();
    if (index >= axes.length) {
      throw new IllegalArgumentException(
          "the box has no axis %s; give Particles.in a length for it".formatted(axis));
    }
    return index;
  }

  /** Returns what one slab along an axis adds to a rank's number. */
  int stride(int axis) {
    return switch (axes[axis].axis()) {
      case X -> grid.y() * grid.z();
      case Y -> grid.z();
      case Z -> 1;
    };
  }

  /** Returns whether the nth of these positions lies in this rank's subdomain as it is. */
  boolean holds(double[] positions, int n) {
    for (int axis = 0; axis < axes.length; axis++) {
      if (!axes[axis].holds(own[axis], positions[n * axes.length + axis])) {
        return false;
      }
    }
    return true;
  }

  /** Returns the cell of the nth position along an axis, which this rank owns. */
  int cell(double[] positions, int n, int axis) {
    if (!hasCells) {
      throw new IllegalStateException(
          onThisRank("the box has no cells; open it with like(grid.decomposition())"));
    }
    if (!holds(positions, n)) {
      throw new IllegalStateException(onThisRank(stray(positions, n)));
    }
    return axes[axis].cellOf(own[axis], positions[n * axes.length + axis]);
  }

  /** Says that the nth position is not this rank's, and gives the remedy. */
  String stray(double[] positions, int n) {
    return "particle %d at %s is outside its rank's subdomain; call migrate() first"
        .formatted(n, format(positions, n));
  }

  /** Returns whether the nth position has an owner. */
  boolean admits(double[] positions, int n) {
    for (int axis = 0; axis < axes.length; axis++) {
      if (!axes[axis].admits(positions[n * axes.length + axis])) {
        return false;
      }
    }
    return true;
  }

  /** Moves the nth position, which is admitted, to its image in the box, and returns its owner. */
  int wrap(double[] positions, int n) {
    int owner = 0;
    for (int axis = 0; axis < axes.length; axis++) {
      int at = n * axes.length + axis;
      positions[at] = axes[axis].wrap(positions[at]);
      owner += stride(axis) * axes[axis].slabOf(positions[at]);
    }
    return owner;
  }

  /** Says where the nth position is, which is not admitted, why it cannot be, and the remedy. */
  String fault(double[] positions, int n) {
    int axis = 0;
    while (axes[axis].admits(positions[n * axes.length + axis])) {
      axis++;
    }
    return Double.isFinite(positions[n * axes.length + axis])
        ? "%s, outside the box, which is bounded in %s; reflect or remove it, or make %s periodic"
            .formatted(format(positions, n), axes[axis], axes[axis].axis())
        : format(positions, n) + ", which is no place; if the run has blown up, take shorter steps";
  }

  /** Returns a text such as {@code (0.5, 2.0)}. */
  String format(double[] positions, int n) {
    return Arrays.stream(positions, n * axes.length, (n + 1) * axes.length)
        .mapToObj(Double::toString)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  /** Returns the fewest steps along an axis from this rank to another. */
  int hops(int axis, int other) {
    return axes[axis].hops(own[axis], grid.coordinate(other, axes[axis].axis()));
  }

  /** Returns the ranks at most so many steps away along each axis, this one too, in order. */
  int[] ranksWithin(int[] hops) {
    int[] ys = slabsWithin(Y, hops);
    int[] zs = slabsWithin(Z, hops);
    return IntStream.of(slabsWithin(X, hops))
        .flatMap(x -> IntStream.of(ys).flatMap(y -> IntStream.of(zs).map(z -> grid.rank(x, y, z))))
        .toArray();
  }

  private int[] slabsWithin(Axis axis, int[] hops) {
    int n = axis.index();
    return IntStream.range(0, grid.size(axis))
        .filter(slab -> n >= axes.length || axes[n].hops(own[n], slab) <= hops[n])
        .toArray();
  }

  /** Returns a complaint with this rank's number before it. */
  String onThisRank(String complaint) {
    return "rank " + rank() + ": " + complaint;
  }

  @Override
  public String toString() {
    return Arrays.stream(axes)
        .map(slabs -> slabs + (slabs.isPeriodic() ? " (periodic)" : ""))
        .collect(Collectors.joining(", ", "a box with ", " on " + grid + " ranks"));
  }
}
