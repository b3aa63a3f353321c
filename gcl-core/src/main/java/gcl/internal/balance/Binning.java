package gcl.internal.balance;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import java.util.Collection;
import java.util.function.ToDoubleFunction;

/**
 * A tile's cells in equal boxes, of which those at its upper sides may be cut short.
 *
 * @param size the cells of a bin
 */
public record Binning(Box domain, Box size) {
  /** Returns the finest bins that are no more than {@code most}, and whole along other axes. */
  public static Binning of(Box domain, Collection<Axis> cutAlong, long most) {
    for (long width = 1; ; width += 1 + width / 16) {
      Box size = domain;
      for (Axis axis : cutAlong) {
        size = size.with(axis, 0, (int) Math.min(width, domain.size(axis)));
      }
      var bins = new Binning(domain, size);
      if ((double) bins.count(X) * bins.count(Y) * bins.count(Z) <= (double) Math.max(1, most)) {
        return bins;
      }
    }
  }

  /** Returns a sum of 0 for each bin, with x fastest. */
  public double[] zeros() {
    return new double[count(X) * count(Y) * count(Z)];
  }

  /** Adds to each bin's sum what {@code sum} gives for its share of some cells. */
  public void add(double[] sums, Box cells, ToDoubleFunction<Box> sum) {
    if (!cells.isEmpty()) {
      meeting(cells)
          .forEach(
              (x, y, z) ->
                  sums[(z * count(Y) + y) * count(X) + x] +=
                      sum.applyAsDouble(cellsOf(new Box(x, x + 1, y, y + 1, z, z + 1), cells)));
    }
  }

  int count(Axis axis) {
    return Math.ceilDiv(domain.size(axis), size.size(axis));
  }

  /** Returns all cells of the bins that a box of the domain meets. */
  Box roundedOut(Box cells) {
    return cellsOf(meeting(cells), domain);
  }

  /** Returns where the lower face of a cell lies, counted in bins. */
  double position(Axis axis, int cell) {
    int width = size.size(axis);
    int bin = Math.min(cell / width, count(axis) - 1);
    return bin + (double) (cell - bin * width) / Math.min(width, domain.size(axis) - bin * width);
  }

  private Box meeting(Box cells) {
    Box bins = cells;
    for (Axis axis : Axis.values()) {
      int width = size.size(axis);
      bins = bins.with(axis, cells.begin(axis) / width, Math.ceilDiv(cells.end(axis), width));
    }
    return bins;
  }

  private Box cellsOf(Box bins, Box within) {
    Box cells = within;
    for (Axis axis : Axis.values()) {
      long width = size.size(axis);
      cells =
          cells.with(
              axis,
              (int) Math.max(bins.begin(axis) * width, within.begin(axis)),
              (int) Math.min(bins.end(axis) * width, within.end(axis)));
    }
    return cells;
  }
}
