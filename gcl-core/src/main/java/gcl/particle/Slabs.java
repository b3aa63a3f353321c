package gcl.particle;

import gcl.geometry.Axis;
import gcl.geometry.Split;
import java.util.Arrays;

/**
 * One axis of the box, cut into a slab for each rank along it. All ranks hold the same cuts and
 * compare positions with those alone, so rounding cannot give a particle two owners or none.
 */
final class Slabs {
  private final Axis axis;
  private final double origin;
  private final double length;
  private final Split split;
  private final boolean periodic;

  /** Slab {@code n} runs from {@code cuts[n]} up to {@code cuts[n + 1]}. */
  private final double[] cuts;

  /** Cuts the axis where the split cuts its cells. */
  Slabs(Axis axis, double origin, double length, boolean periodic, Split split) {
    this.axis = axis;
    this.origin = origin;
    this.length = length;
    this.split = split;
    this.periodic = periodic;
    this.cuts = new double[split.parts() + 1];
    Arrays.setAll(cuts, n -> edge(split.begin(n)));
    if (!(origin < end()) || Double.isInfinite(end())) {
      throw new IllegalArgumentException(
          "a double cannot tell the ends of a box of length %s from %s in %s; move its origin"
              .formatted(length, origin, axis));
    }
  }

  Axis axis() {
    return axis;
  }

  double length() {
    return length;
  }

  boolean isPeriodic() {
    return periodic;
  }

  int count() {
    return cuts.length - 1;
  }

  double begin(int slab) {
    return cuts[slab];
  }

  double end(int slab) {
    return cuts[slab + 1];
  }

  /** Returns whether a coordinate, or an image of it, lies in the box. Walls belong to the box. */
  boolean admits(double x) {
    return periodic ? Double.isFinite(x) : x >= cuts[0] && x <= end();
  }

  /** Returns the image in the box of an admitted coordinate. One that is inside keeps its bits. */
  double wrap(double x) {
    if (!periodic || (x >= cuts[0] && x < end())) {
      return x;
    }
    // Remainders are exact, however far the particle has gone.
    double offset = (x % length - cuts[0] % length) % length;
    double image = cuts[0] + (offset < 0 ? offset + length : offset);
    // A hair below the box, plus its length, rounds to the upper edge, which is the lower one.
    return image < end() ? image : cuts[0];
  }

  /** Returns whether a slab holds a coordinate as it is. The upper wall is the last slab's. */
  boolean holds(int slab, double x) {
    return (x >= begin(slab) && x < end(slab)) || (!periodic && x == end() && slab == slabOf(x));
  }

  /** Returns the slab that holds a wrapped coordinate. It is never an empty one. */
  int slabOf(double x) {
    int low = 0;
    int high = count() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (end(middle) <= x && end(middle) < end()) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * Returns the cell of a coordinate that a slab holds. Cells are cut by the very rule of slabs.
   */
  int cellOf(int slab, double x) {
    int first = split.begin(slab);
    int last = split.end(slab) - 1;
    int cell = Math.clamp((long) ((x - origin) / length * split.cells()), first, last);
    while (cell > first && x < edge(cell)) {
      cell--;
    }
    while (cell < last && x >= edge(cell + 1)) {
      cell++;
    }
    return cell;
  }

  /** Returns a coordinate's image this many box lengths on. */
  double image(double x, int shift) {
    return shift == 0 ? x : x + shift * length;
  }

  /**
   * Returns whether any of {@code from} to {@code to} is within a cutoff of a slab. It subtracts as
   * a solver does for a distance, so a pair that a solver finds close enough is close enough here.
   */
  boolean near(int slab, double from, double to, double cutoff) {
    return from - end(slab) <= cutoff && begin(slab) - to <= cutoff;
  }

  /** Returns the fewest steps from one slab to another. */
  int hops(int from, int to) {
    int direct = Math.abs(from - to);
    return periodic ? Math.min(direct, count() - direct) : direct;
  }

  private double edge(int cell) {
    return origin + length * ((double) cell / split.cells());
  }

  private double end() {
    return cuts[count()];
  }

  @Override
  public String toString() {
    return "%s from %s to %s".formatted(axis, cuts[0], end());
  }
}
