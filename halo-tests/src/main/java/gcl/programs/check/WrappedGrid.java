package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Pivot;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.programs.AnyGrid;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * One tile that is periodic in x, with a north fold, two poles, or a shift along a periodic y.
 *
 * @param shift of x, if there is neither a fold nor poles
 */
record WrappedGrid(
    Box cells, List<Axis> axes, Optional<Pivot> fold, boolean hasPoles, int shift, boolean wrapsInZ)
    implements Surface {
  static WrappedGrid draw(Random random, List<Axis> axes) {
    int kind = random.nextInt(5);
    boolean hasLevels = axes.contains(Z);
    return new WrappedGrid(
        Box.of(
            2 * random.nextInt(1, 6), random.nextInt(1, 8), hasLevels ? random.nextInt(1, 4) : 1),
        axes,
        Stream.of(Pivot.values()).skip(kind).findFirst(),
        kind == 3,
        kind == 4 ? random.nextInt(-9, 10) : 0,
        hasLevels && random.nextBoolean());
  }

  @Override
  public List<Box> tiles() {
    return List.of(cells);
  }

  @Override
  public Optional<Spot> locate(int tile, int[] halves, Axis along) {
    List<Integer> position = position(halves);
    boolean isThere =
        position.get(1) >= 0 && position.get(2) >= 0 && position.get(2) <= 2 * cells.z1();
    // Beyond a pole, east is the opposite of the way that x runs.
    int beyond = halves[1] < 0 ? -halves[1] - 1 + 2 * cells.y1() : Math.max(0, halves[1] - 1);
    boolean isMirrored = hasPoles && along == X && beyond / (2 * cells.y1()) % 2 == 1;
    return Optional.of(
            new Spot(
                position,
                neighbour(Surface.moved(halves, along, -1)),
                neighbour(Surface.moved(halves, along, 1)),
                isMirrored))
        .filter(_ -> isThere);
  }

  @Override
  public AnyGrid open(Communicator comm, Random random) {
    GridSpec spec =
        axes.contains(Z)
            ? Grid.of(cells.x1(), cells.y1(), cells.z1())
            : Grid.of(cells.x1(), cells.y1());
    spec = wrapsInZ ? spec.periodic(X, Z) : spec.periodic(X);
    spec =
        fold.map(spec::fold)
            .orElse(hasPoles ? spec.poles() : spec.periodic(Y).shifted(X, Y, shift));
    if (random.nextInt(4) == 0) {
      int[] blocks = axes.stream().mapToInt(axis -> axis == Z ? 1 : random.nextInt(4)).toArray();
      return new AnyGrid.OfBlocks(spec.inBlocks().blocks(blocks).open(comm));
    }
    int[] counts = HaloCases.processGrid(random, axes.size(), comm.size());
    for (Axis axis : axes) {
      List<Integer> sizes = HaloCases.cut(random, cells.size(axis), counts[axis.index()]);
      spec = spec.split(axis, sizes.stream().mapToInt(Integer::intValue).toArray());
    }
    return new AnyGrid.OfGrid(spec.open(comm));
  }

  /**
   * A pole has a point of its own on each meridian, but is one place for the two that meet there.
   */
  private List<Integer> neighbour(int[] halves) {
    List<Integer> at = position(halves);
    boolean isPole = hasPoles && at.get(1) % (2 * cells.y1()) == 0;
    return isPole ? List.of(at.get(0) % cells.x1(), at.get(1), at.get(2)) : at;
  }

  private List<Integer> position(int[] halves) {
    int width = 2 * cells.x1();
    int height = 2 * cells.y1();
    int x = halves[0];
    int y = halves[1];
    if (fold.isPresent()) {
      // A half turn about the pivot. On the line of the fold, the lesser of the two stands for
      // both.
      int line = fold.get() == Pivot.F ? height : height - 1;
      int turned = Math.floorMod((fold.get() == Pivot.T ? 2 : 0) - x, width);
      x = y > line ? turned : y == line ? Math.min(turned, Math.floorMod(x, width)) : x;
      y = Math.min(y, 2 * line - y);
    } else if (hasPoles) {
      while (y < 0 || y > height) {
        y = y < 0 ? -y : 2 * height - y;
        x += width / 2;
      }
    } else {
      y = Math.floorMod(y - 2 * shift * Math.floorDiv(x, width), height);
    }
    return List.of(
        Math.floorMod(x, width),
        y,
        wrapsInZ ? Math.floorMod(halves[2], 2 * cells.z1()) : halves[2]);
  }
}
