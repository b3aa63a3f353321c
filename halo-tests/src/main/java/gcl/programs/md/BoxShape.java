package gcl.programs.md;

import gcl.geometry.ProcessGrid;
import gcl.launch.flags.Arguments;

/** The box in unit cells, and the process grids that suit it. */
public record BoxShape(int nx, int ny, int nz) {

  /** Reads {@code -x}, {@code -y} and {@code -z}. */
  public static BoxShape of(Arguments arguments) {
    return new BoxShape(
        arguments.count(MdFlags.NX), arguments.count(MdFlags.NY), arguments.count(MdFlags.NZ));
  }

  /** Returns the grid whose parts have the least surface; of equals, that with the most along x. */
  public ProcessGrid gridFor(int ranks) {
    var best = new ProcessGrid(ranks, 1, 1);
    for (int x = ranks; x >= 1; x--) {
      for (int y = ranks % x == 0 ? ranks / x : 0; y >= 1; y--) {
        if (ranks / x % y == 0) {
          var grid = new ProcessGrid(x, y, ranks / x / y);
          best = surface(grid) < surface(best) ? grid : best;
        }
      }
    }
    return best;
  }

  private double surface(ProcessGrid grid) {
    return (double) grid.x() * ny * nz + (double) grid.y() * nx * nz + (double) grid.z() * nx * ny;
  }

  @Override
  public String toString() {
    return nx + "x" + ny + "x" + nz;
  }
}
