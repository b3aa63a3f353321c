package gcl.internal.topology;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.ProcessGrid;
import gcl.geometry.Split;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The partition that a {@link Decomposition} gives a field: at most one block for each rank.
 *
 * <p>Along an axis that the field lacks, each layer of ranks holds a copy of the same points. The
 * factories choose which of those layers take part.
 *
 * @param axes those that the field has
 * @param parts those that take part, as a box of coordinates in the process grid
 * @param withReplicas whether all of them do, or of those with the same points only the original
 */
public record CartesianPartition(
    Decomposition points, List<Axis> axes, Box parts, boolean withReplicas) implements Partition {

  /** Returns the partition with the copies in all layers. */
  public static CartesianPartition all(Decomposition points, List<Axis> axes) {
    ProcessGrid grid = points.processGrid();
    return new CartesianPartition(points, axes, Box.of(grid.x(), grid.y(), grid.z()), true);
  }

  /** Returns the partition of the one layer that a rank is in. */
  public static CartesianPartition layerOf(int rank, Decomposition points, List<Axis> axes) {
    int part = points.partOf(rank).orElse(0);
    return layer(points, axes, axis -> points.processGrid().coordinate(part, axis));
  }

  /**
   * Returns the partition of the ranks that speak for all: the layer with each axis's first cell,
   * and where that has a gap, the next layer that has none.
   */
  public static CartesianPartition originals(Decomposition points, List<Axis> axes) {
    return points.hasGaps()
        ? new CartesianPartition(points, axes, all(points, axes).parts, false)
        : layer(points, axes, axis -> points.split(axis).partOf(0));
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
    OptionalInt own = points.partOf(rank);
    if (own.isEmpty()) {
      return rank;
    }
    Box alike = parts;
    for (Axis axis : withReplicas ? List.of(Axis.values()) : axes) {
      int coordinate = points.processGrid().coordinate(own.getAsInt(), axis);
      int nearest = Math.clamp(coordinate, parts.begin(axis), parts.end(axis) - 1);
      alike = alike.with(axis, nearest, nearest + 1);
    }
    Box among = alike;
    return partsIn(axis -> IntStream.range(among.begin(axis), among.end(axis)))
        .flatMap(part -> points.rankOf(part).stream())
        .findFirst()
        .orElse(-1);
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
    return partsMeeting(box)
        .flatMap(part -> points.rankOf(part).stream())
        .boxed()
        .flatMap(rank -> blocksOf(rank).stream())
        .toList();
  }

  @Override
  public List<Box> gaps(Lattice lattice, Box box) {
    if (!points.hasGaps()) {
      return List.of();
    }
    Set<Box> owned = meeting(lattice, box).stream().map(Block::box).collect(Collectors.toSet());
    return partsMeeting(box)
        .mapToObj(part -> onAxes(points.cellsOf(part), axes))
        .filter(cells -> !owned.contains(cells))
        .distinct()
        .toList();
  }

  private IntStream partsMeeting(Box box) {
    Box inside = box.intersect(onAxes(points.domain(), axes));
    return inside.isEmpty() ? IntStream.empty() : partsIn(axis -> coordinatesIn(inside, axis));
  }

  private IntStream partsIn(Function<Axis, IntStream> coordinates) {
    int[] xs = coordinates.apply(X).toArray();
    int[] ys = coordinates.apply(Y).toArray();
    ProcessGrid grid = points.processGrid();
    return coordinates
        .apply(Z)
        .flatMap(z -> IntStream.of(ys).flatMap(y -> IntStream.of(xs).map(x -> grid.rank(x, y, z))));
  }

  /** Steps from owner to owner, since any number of empty parts may lie between two. */
  private IntStream coordinatesIn(Box box, Axis axis) {
    if (!axes.contains(axis)) {
      return IntStream.range(parts.begin(axis), parts.end(axis));
    }
    Split split = points.split(axis);
    return IntStream.iterate(
            box.begin(axis),
            index -> index < box.end(axis),
            index -> split.end(split.partOf(index)))
        .map(split::partOf);
  }

  private static CartesianPartition layer(
      Decomposition points, List<Axis> axes, ToIntFunction<Axis> coordinate) {
    Box parts = all(points, axes).parts;
    for (Axis axis : Axis.values()) {
      if (!axes.contains(axis)) {
        parts = parts.with(axis, coordinate.applyAsInt(axis), coordinate.applyAsInt(axis) + 1);
      }
    }
    return new CartesianPartition(points, axes, parts, true);
  }
}
