package gcl.stencil.internal.graph;

import gcl.geometry.Box;
import gcl.internal.field.ActiveCells;

/** The cell of a sparse grid that lies at a constant distance from the loop's own. */
public record Neighbour(ActiveCells cells, int dx, int dy, int dz) {
  /** Returns the neighbour that a gather reads. */
  public static Neighbour of(ActiveCells cells, Cell cell) {
    return new Neighbour(cells, cell.x().offset(), cell.y().offset(), cell.z().offset());
  }

  /** Returns whether it is the loop's own cell. */
  public boolean isOwn() {
    return dx == 0 && dy == 0 && dz == 0;
  }

  /** Returns the one offset as a box. */
  public Box offset() {
    return new Box(dx, dx + 1, dy, dy + 1, dz, dz + 1);
  }
}
