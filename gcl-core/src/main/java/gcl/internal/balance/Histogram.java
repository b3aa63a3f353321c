package gcl.internal.balance;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Box;

/**
 * A quantity that is not negative, over the bins of a tile. It is a summed-area table, so the sum
 * over any box takes a few steps.
 */
public final class Histogram {
  private final Binning bins;
  private final int rowLength;
  private final int planeLength;

  /** For each corner of the bins, the sum over all bins that lie below it along every axis. */
  private final double[] below;

  /** Takes the sum in each bin, with x fastest. */
  public Histogram(Binning bins, double[] sums) {
    this.bins = bins;
    rowLength = bins.count(X) + 1;
    planeLength = rowLength * (bins.count(Y) + 1);
    below = new double[planeLength * (bins.count(Z) + 1)];
    int next = 0;
    for (int z = 1; z <= bins.count(Z); z++) {
      double[] inPlane = new double[rowLength];
      for (int y = 1; y <= bins.count(Y); y++) {
        double inRow = 0;
        for (int x = 1; x < rowLength; x++) {
          inRow += sums[next++];
          inPlane[x] += inRow;
          int corner = z * planeLength + y * rowLength + x;
          below[corner] = below[corner - planeLength] + inPlane[x];
        }
      }
    }
  }

  /** Returns the sum over the whole tile. */
  public double total() {
    return below[below.length - 1];
  }

  /** Returns the sum over some cells of the tile, as if each bin's were spread evenly over it. */
  public double sum(Box cells) {
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
      double part =
          interpolated(
              bins.position(X, (corner & 1) == 0 ? cells.x1() : cells.x0()),
              bins.position(Y, (corner & 2) == 0 ? cells.y1() : cells.y0()),
              bins.position(Z, (corner & 4) == 0 ? cells.z1() : cells.z0()));
      sum += Integer.bitCount(corner) % 2 == 0 ? part : -part;
    }
    return Math.max(sum, 0);
  }

  /** Returns whether any bin that a box meets has a sum. For counts of cells this is exact. */
  boolean isPositiveNear(Box cells) {
    return !cells.isEmpty() && sum(bins.roundedOut(cells)) > 0;
  }

  private double interpolated(double x, double y, double z) {
    double sum = 0;
    for (int k = (int) z; k < z + 1; k++) {
      for (int j = (int) y; j < y + 1; j++) {
        for (int i = (int) x; i < x + 1; i++) {
          double share = (1 - Math.abs(i - x)) * (1 - Math.abs(j - y)) * (1 - Math.abs(k - z));
          sum += share * below[k * planeLength + j * rowLength + i];
        }
      }
    }
    return sum;
  }
}
