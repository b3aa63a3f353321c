package gcl.internal.topology;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.ProcessGrid;
import gcl.geometry.Split;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * The partition that a {@link Decomposition} gives a field: at most one block for each rank.
 *
 * <p>Along an axis that the field lacks, each layer of ranks holds a copy of the same points. The
 * factories choose which of those layers take part.
 *
 * @param axes those that the field has
 * @param ranks those that take part, as a box of coordinates in the process grid
 */
public record CartesianPartition(Decomposition points, List<Axis> axes, Box ranks)
    implements Partition {
  /** Returns the partition with the copies in all layers. */
  public static CartesianPartition all(Decomposition points, List<Axis> axes) {
    ProcessGrid grid = points.processGrid();
    return new CartesianPartition(points, axes, Box.of(grid.x(), grid.y(), grid.z()));
  }

  /** Returns the partition of the one layer that a rank is in. */
  public static CartesianPartition layerOf(int rank, Decomposition points, List<Axis> axes) {
    return layer(points, axes, axis -> points.processGrid().coordinate(rank, axis));
  }

  /**
   * Returns the partition of the layer that speaks for all: the one with each axis's first cell.
   */
  public static CartesianPartition originals(Decomposition points, List<Axis> axes) {
    return layer(points, axes, axis -> points.split(axis).partOf(0));
  }

  /** Returns a box as a field with these axes has it: with the one index 0 on the others. */
  public static Box onAxes(Box box, List<Axis> axes) {
    for (Axis axis : Axis.values()) {
      box = axes.contains(axis) ? box : box.with(axis, 0, 1);
    }
    return box;
  }

  /** Returns the rank that takes part and has the same points as {@code rank}. */
  public int counterpartOf(int rank) {
    ProcessGrid grid = points.processGrid();
    ToIntFunction<Axis> place =
        axis -> Math.clamp(grid.coordinate(rank, axis), ranks.begin(axis), ranks.end(axis) - 1);
    return grid.rank(place.applyAsInt(X), place.applyAsInt(Y), place.applyAsInt(Z));
  }

  @Override
  public List<Block> blocksOf(int rank) {
    Box owned = onAxes(points.owned(rank), axes);
    return owned.isEmpty() || counterpartOf(rank) != rank
        ? List.of()
        : List.of(new Block(rank, 0, Lattice.ONLY, owned));
  }

  @Override
  public List<Block> meeting(Lattice lattice, Box box) {
    Box inside = box.intersect(onAxes(points.domain(), axes));
    List<Block> blocks = new ArrayList<>();
    if (!inside.isEmpty()) {
      for (int z : partsWith(inside, Z)) {
        for (int y : partsWith(inside, Y)) {
          for (int x : partsWith(inside, X)) {
            blocks.addAll(blocksOf(points.processGrid().rank(x, y, z)));
          }
        }
      }
    }
    return blocks;
  }

  /** Steps from owner to owner, since any number of empty parts may lie between two. */
  private int[] partsWith(Box box, Axis axis) {
    if (!axes.contains(axis)) {
      return IntStream.range(ranks.begin(axis), ranks.end(axis)).toArray();
    }
    Split split = points.split(axis);
    return IntStream.iterate(
            box.begin(axis),
            index -> index < box.end(axis),
            index -> split.end(split.partOf(index)))
        .map(split::partOf)
        .toArray();
  }

  private static CartesianPartition layer(
      Decomposition points, List<Axis> axes, ToIntFunction<Axis> part) {
    Box ranks = all(points, axes).ranks;
    for (Axis axis : Axis.values()) {
      ranks =
          axes.contains(axis)
              ? ranks
              : ranks.with(axis, part.applyAsInt(axis), part.applyAsInt(axis) + 1);
    }
    return new CartesianPartition(points, axes, ranks);
  }
}
