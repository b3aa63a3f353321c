package gcl.programs.md;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.particle.Particles;
import java.util.Arrays;

/**
 * Sorts a rank's atoms, ghosts included, into cells that are at least half a reach wide. An atom's
 * place in that order is its <em>slot</em>. z varies fastest, so the cells of a column hold one run
 * of slots.
 */
final class LinkCells {
  /** How many cells apart two atoms within reach can be, along each axis. */
  private static final int SPAN = 2;

  /** The most numbers that {@link #runsAfter} lists. */
  static final int MOST_RUN_BOUNDS = 2 * (SPAN + 1) * (2 * SPAN + 1);

  private final AxisCells x;
  private final AxisCells y;
  private final AxisCells z;
  private final int[] starts;

  private record AxisCells(double origin, double cellsPerLength, int count) {
    static AxisCells of(Particles atoms, Axis axis, double reach, double edge) {
      double length = atoms.end(axis) - atoms.begin(axis) + 2 * reach;
      int count = Math.max(1, (int) (length / edge));
      return new AxisCells(atoms.begin(axis) - reach, count / length, count);
    }

    int cell(double coordinate) {
      return Math.max(0, Math.min((int) ((coordinate - origin) * cellsPerLength), count - 1));
    }
  }

  /** Divides the rank's subdomain. In a thin gas the cells grow, so that few of them are empty. */
  LinkCells(Particles atoms, double reach, double density) {
    double edge = Math.max(reach / SPAN, Math.cbrt(1 / density));
    x = AxisCells.of(atoms, X, reach, edge);
    y = AxisCells.of(atoms, Y, reach, edge);
    z = AxisCells.of(atoms, Z, reach, edge);
    starts = new int[x.count * y.count * z.count + 2];
  }

  /** Fills {@code atomInSlot} for the first {@code size} atoms. */
  void sort(double[] positions, int size, int[] atomInSlot) {
    Arrays.fill(starts, 0);
    for (int atom = 0; atom < size; atom++) {
      starts[cell(positions, atom) + 2]++;
    }
    for (int cell = 2; cell < starts.length; cell++) {
      starts[cell] += starts[cell - 1];
    }
    for (int atom = 0; atom < size; atom++) { // this moves each start down to its own index
      atomInSlot[starts[cell(positions, atom) + 1]++] = atom;
    }
  }

  /**
   * Lists the runs of slots that lie near a slot and after it, so that each pair is met once.
   *
   * @param positions by slot
   * @param runs gets the beginning and the end of each run
   * @return how many numbers it got
   */
  int runsAfter(int slot, double[] positions, int[] runs) {
    int cx = x.cell(positions[3 * slot]);
    int cy = y.cell(positions[3 * slot + 1]);
    int cz = z.cell(positions[3 * slot + 2]);
    int below = Math.max(0, cz - SPAN);
    int above = Math.min(z.count, cz + SPAN + 1);
    int count = 0;
    for (int ix = cx; ix < Math.min(x.count, cx + SPAN + 1); ix++) {
      int firstY = ix == cx ? cy : Math.max(0, cy - SPAN);
      for (int iy = firstY; iy < Math.min(y.count, cy + SPAN + 1); iy++) {
        int column = (ix * y.count + iy) * z.count;
        runs[count++] = starts[column + below];
        runs[count++] = starts[column + above];
      }
    }
    runs[0] = slot + 1;
    return count;
  }

  private int cell(double[] positions, int atom) {
    int column = x.cell(positions[3 * atom]) * y.count + y.cell(positions[3 * atom + 1]);
    return column * z.count + z.cell(positions[3 * atom + 2]);
  }
}
