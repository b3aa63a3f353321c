package gcl.grid;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;

/**
 * Says how much work each cell of a grid is, in any unit. The ranks then get equal shares of the
 * work. Weights are finite, not negative, and not all 0. Cells that weigh nothing still get a rank,
 * unless a {@link Mask} leaves them out.
 */
public final class Weights {
  /** A function of a cell's global indices. */
  @FunctionalInterface
  public interface OfCell {
    /** Returns the cell's weight. */
    double at(int i, int j, int k);
  }

  final WeightSource values;

  private Weights(WeightSource values) {
    this.values = values;
  }

  /**
   * Returns the weights of a function, which is the same on all ranks. Each rank calls it for every
   * cell of the grid, so a very large grid is better served by a field.
   */
  public static Weights of(OfCell cells) {
    return ofTiles(_ -> cells);
  }

  /** Returns weights that have a function for each tile of a {@link BlockGrid}. */
  public static Weights ofTiles(IntFunction<OfCell> tiles) {
    return new Weights(new WeightSource.OfFunction("weights", tiles));
  }

  /** Returns the weights in a field, which is read as that of {@link Mask#of(DistributedField)}. */
  public static Weights of(DistributedField field) {
    return new Weights(new WeightSource.OfField("weights", field, value -> value));
  }

  /**
   * Returns the weights that explain how long each rank has worked on a grid. A rank's time is
   * spread over its cells as their weights were. Leave out the time that it has waited for others.
   */
  public static Weights measured(Grid grid, double seconds) {
    return new Weights(
        new WeightSource.Measured(grid.communicator(), grid.loadSpec, Map.of(grid, seconds)));
  }

  /** Returns weights that spread a rank's time evenly over the cells of all its blocks. */
  public static Weights measured(BlockGrid grid, double seconds) {
    ToDoubleFunction<Grid> weight = block -> grid.loadSpec.weight(block.tile(), block.owned());
    double all = grid.blocks().stream().mapToDouble(weight).sum();
    return measured(
        grid,
        block ->
            seconds * (all > 0 ? weight.applyAsDouble(block) / all : 1.0 / grid.blocks().size()));
  }

  /** Returns weights that spread the time of each of this rank's blocks over that block's cells. */
  public static Weights measured(BlockGrid grid, ToDoubleFunction<Grid> seconds) {
    Map<Grid, Double> times = new LinkedHashMap<>();
    grid.blocks().forEach(block -> times.put(block, seconds.applyAsDouble(block)));
    return new Weights(new WeightSource.Measured(grid.communicator(), grid.loadSpec, times));
  }
}
