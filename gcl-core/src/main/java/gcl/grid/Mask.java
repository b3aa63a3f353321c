package gcl.grid;

import gcl.internal.field.GridAccess;
import java.io.Serializable;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * Says which cells of a grid are active, such as the wet ones of an ocean. A box or block with no
 * active cell in it or in its halo gets no rank and no memory. The inactive cells of the other
 * boxes are ordinary cells, so keep them at 0 in a field that you sum.
 */
public final class Mask {
  /** A test of a cell's global indices. The body of a stencil may call it. */
  @FunctionalInterface
  public interface OfCell extends Serializable {
    /** Returns whether the cell is active. */
    boolean isActive(int i, int j, int k);
  }

  /** Gives 1 for an active cell, and 0 for any other. */
  final WeightSource values;

  private Mask(WeightSource values) {
    this.values = values;
  }

  /**
   * Returns the mask of a function, which is the same on all ranks. Each rank calls it for every
   * cell of the grid, so a very large grid is better served by a field.
   */
  public static Mask of(OfCell cells) {
    return ofTiles(_ -> cells);
  }

  /** Returns a mask that has a function for each tile of a {@link BlockGrid}. */
  public static Mask ofTiles(IntFunction<OfCell> tiles) {
    return new Mask(
        new WeightSource.OfFunction(
            "mask",
            tile -> {
              OfCell cells = tiles.apply(tile);
              return (i, j, k) -> cells.isActive(i, j, k) ? 1 : 0;
            }));
  }

  /**
   * Returns the mask of the cells where a field is neither 0 nor NaN. It is read as a grid is
   * opened. It lies on the same ranks as that grid and has its cells, but may be split otherwise.
   * Along an axis that it lacks, the mask does not change.
   */
  public static Mask of(DistributedField field) {
    return new Mask(new WeightSource.OfField("mask", field, value -> Math.abs(value) > 0 ? 1 : 0));
  }

  GridAccess.MaskCells cells() {
    return values instanceof WeightSource.OfField given
        ? new GridAccess.MaskCells(
            Optional.of(given.field()),
            block ->
                test(
                    given.of(
                        given.field() instanceof BlockField<?> parts
                            ? parts.on(block)
                            : (GridField) given.field())))
        : new GridAccess.MaskCells(
            Optional.empty(),
            block -> test(((WeightSource.OfFunction) values).tiles().apply(block.tile())));
  }

  private static OfCell test(Weights.OfCell ones) {
    return (i, j, k) -> ones.at(i, j, k) > 0;
  }
}
