package gcl.stencil.internal.graph;

import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.GridAccess;
import java.util.List;
import java.util.Optional;

/**
 * The value of a field that a body reads or writes, as a function of the loop's indices.
 *
 * <p>On a sparse grid the loop runs along x over the local indices. Only a {@link Op#GATHER}'s cell
 * has the three indices that the body names.
 */
public record Cell(GridField field, Index x, Index y, Index z, int component) {
  /** Returns the index along one of the field's axes. */
  public Index index(Axis axis) {
    return switch (axis) {
      case X -> x;
      case Y -> y;
      case Z -> z;
    };
  }

  /** Returns the axes that the field has, fastest first. */
  public List<Axis> axes() {
    return field.layout().axes();
  }

  /** Returns the cells of the field's grid, if that is sparse. */
  public Optional<ActiveCells> activeCells() {
    return GridAccess.state(field.grid()).space().activeCells();
  }

  /** Returns whether the cell changes with the loop's index along an axis. */
  public boolean follows(Axis loop) {
    return x.follows(loop) || y.follows(loop) || z.follows(loop);
  }

  /** Returns whether the cell is at a constant distance from the loop's own. */
  public boolean isTranslation() {
    return axes().stream().allMatch(axis -> index(axis).isTranslation(axis));
  }

  /** Returns what it is so many cells further along one of the loop's axes. */
  public Cell advance(Axis loop, int cells) {
    return new Cell(
        field, x.advance(loop, cells), y.advance(loop, cells), z.advance(loop, cells), component);
  }

  @Override
  public String toString() {
    return "\"%s\" at (%s, %s, %s)".formatted(field.name(), x, y, z);
  }
}
