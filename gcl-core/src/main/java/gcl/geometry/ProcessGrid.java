package gcl.geometry;

import java.util.Objects;

/**
 * The number of ranks along each axis. As in MPI's Cartesian topologies, the last axis varies
 * fastest: the rank at {@code (ix, iy, iz)} is {@code (ix * y + iy) * z + iz}.
 *
 * @param x ranks along x
 * @param y ranks along y
 * @param z ranks along z
 */
public record ProcessGrid(int x, int y, int z) {
  static final int MOST_RANKS = 1 << 24;

  /** Refuses an axis with no rank, and more than 2<sup>24</sup> ranks. */
  public ProcessGrid {
    if (x < 1 || y < 1 || z < 1 || (double) x * y * z > MOST_RANKS) {
      throw new IllegalArgumentException(
          "a process grid of %dx%dx%d is impossible; give each axis at least 1 rank, and at most %d in all"
              .formatted(x, y, z, MOST_RANKS));
    }
  }

  /** Returns the number of ranks. */
  public int ranks() {
    return x * y * z;
  }

  /** Returns the number of ranks along an axis. */
  public int size(Axis axis) {
    return axis.pick(x, y, z);
  }

  /** Returns the rank at these coordinates. */
  public int rank(int ix, int iy, int iz) {
    return (Objects.checkIndex(ix, x) * y + Objects.checkIndex(iy, y)) * z
        + Objects.checkIndex(iz, z);
  }

  /** Returns a rank's place along an axis. */
  public int coordinate(int rank, Axis axis) {
    return Objects.checkIndex(rank, ranks()) / axis.pick(y * z, z, 1) % size(axis);
  }

  @Override
  public String toString() {
    return x + "x" + y + "x" + z;
  }
}
