package gcl.programs.md;

import gcl.geometry.Axis;

/**
 * A periodic FCC lattice that starts at the origin.
 *
 * @param nx unit cells along x
 * @param lattice a cell's edge in Å
 */
record Crystal(int nx, int ny, int nz, double lattice) {
  static final int ATOMS_IN_A_CELL = 4;

  /** Where a cell's atoms sit, in quarters of its edge. */
  private static final int[][] BASIS = {{1, 1, 1}, {1, 3, 3}, {3, 1, 3}, {3, 3, 1}};

  int cells(Axis axis) {
    return switch (axis) {
      case X -> nx;
      case Y -> ny;
      case Z -> nz;
    };
  }

  /** Returns the box's edge in Å. */
  double length(Axis axis) {
    return cells(axis) * lattice;
  }

  long atoms() {
    return (long) ATOMS_IN_A_CELL * nx * ny * nz;
  }

  /** Returns the atoms in a cubic Å. */
  double density() {
    return ATOMS_IN_A_CELL / (lattice * lattice * lattice);
  }

  long id(int ix, int iy, int iz, int basis) {
    return basis + ATOMS_IN_A_CELL * (iz + nz * (iy + (long) ny * ix));
  }

  /** Returns an atom's x, y or z, for {@code d} from 0 to 2, given its cell's index that way. */
  double site(int cell, int basis, int d) {
    return (cell + 0.25 * BASIS[basis][d]) * lattice;
  }
}
