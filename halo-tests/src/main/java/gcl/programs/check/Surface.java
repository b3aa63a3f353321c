package gcl.programs.check;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.BlockGridSpec;
import gcl.programs.AnyGrid;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * Where the points of a grid with seams lie in space. It knows nothing of plans. Coordinates count
 * half cells, so that cell {@code i} is at {@code 2i + 1} and the staggered point {@code i} at
 * {@code 2i}.
 */
interface Surface {
  /** A point in space, and those half a cell behind and ahead of it along one of a tile's axes. */
  record Spot(
      List<Integer> position, List<Integer> behind, List<Integer> ahead, boolean isMirrored) {}

  /** Returns the cells of each tile. */
  List<Box> tiles();

  List<Axis> axes();

  /** Returns where a point of a tile or one of its ghosts lies, unless nothing is there. */
  Optional<Spot> locate(int tile, int[] halves, Axis along);

  /** Returns whether a vector has no one direction at a position. */
  default boolean isSingular(List<Integer> position) {
    return false;
  }

  /** Opens the grid with a random partition. */
  AnyGrid open(Communicator comm, Random random);

  /** Draws a surface of one of the kinds, in turn. */
  static Surface draw(Random random, int number) {
    List<Axis> axes = List.of(Axis.values()).subList(0, 2 + random.nextInt(2));
    return switch (number % 4) {
      case 0, 2 -> WrappedGrid.draw(random, axes);
      case 1 -> CubeSurface.draw(random, axes);
      default -> PlacedTiles.draw(random, axes);
    };
  }

  /** Opens tiles that are cut as the library likes, or at random. */
  static AnyGrid openTiles(BlockGridSpec spec, int axes, Communicator comm, Random random) {
    return new AnyGrid.OfBlocks(
        (random.nextBoolean() ? spec : spec.blocks(random.ints(axes, 1, 4).toArray())).open(comm));
  }

  /** Returns coordinates that are so many half cells further along an axis. */
  static int[] moved(int[] halves, Axis axis, int steps) {
    int[] moved = halves.clone();
    moved[axis.index()] += steps;
    return moved;
  }
}
