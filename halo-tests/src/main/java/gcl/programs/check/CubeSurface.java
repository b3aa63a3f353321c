package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.CubeCorners;
import gcl.grid.BlockGrid;
import gcl.grid.BlockGridSpec;
import gcl.programs.AnyGrid;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The cubed sphere as the faces of a cube in space, on which a ghost is reached by walking. */
record CubeSurface(int n, int levels, List<Axis> axes, CubeCorners corners) implements Surface {
  /**
   * For each tile, where its x, its y and its outward normal point: an axis of space from 1, or its
   * negative.
   */
  private static final int[][] FRAMES = {
    {2, 3, 1}, {-1, 3, 2}, {-1, -2, 3}, {-3, -2, -1}, {-3, 1, -2}, {2, 1, -3}
  };

  static CubeSurface draw(Random random, List<Axis> axes) {
    return new CubeSurface(
        random.nextInt(3, 7),
        axes.contains(Z) ? random.nextInt(1, 4) : 1,
        axes,
        Randoms.pick(random, CubeCorners.values()));
  }

  @Override
  public List<Box> tiles() {
    return Collections.nCopies(FRAMES.length, Box.of(n, n, levels));
  }

  @Override
  public Optional<Spot> locate(int tile, int[] halves, Axis along) {
    int[] beyond = {
      halves[0] - Math.clamp(halves[0], 0, 2 * n), halves[1] - Math.clamp(halves[1], 0, 2 * n)
    };
    if ((beyond[0] != 0 && beyond[1] != 0 && corners == CubeCorners.UNTOUCHED)
        || halves[2] < 0
        || halves[2] > 2 * levels) {
      return Optional.empty();
    }
    IntFunction<List<Integer>> after =
        steps -> {
          var walker = new Walker(tile, halves[2]);
          walker.walk(X, halves[0] - beyond[0] - n);
          walker.walk(Y, halves[1] - beyond[1] - n);
          for (Axis axis : corners == CubeCorners.FOR_X ? List.of(Y, X) : List.of(X, Y)) {
            walker.walk(axis, beyond[axis.index()]);
          }
          walker.walk(along, steps);
          return IntStream.of(walker.position).boxed().toList();
        };
    return Optional.of(new Spot(after.apply(0), after.apply(-1), after.apply(1), false));
  }

  @Override
  public boolean isSingular(List<Integer> position) {
    return position.stream().limit(3).allMatch(coordinate -> Math.abs(coordinate) == n);
  }

  @Override
  public AnyGrid open(Communicator comm, Random random) {
    BlockGridSpec spec =
        axes.contains(Z) ? BlockGrid.cubedSphere(n, levels) : BlockGrid.cubedSphere(n);
    return Surface.openTiles(spec.cubeCorners(corners), axes.size(), comm, random);
  }

  /** Starts in the middle of a tile, and takes its frame along as it goes over the cube's edges. */
  private final class Walker {
    /** In space, with the level last. */
    final int[] position = new int[4];

    private final int[] frame;

    Walker(int tile, int level) {
      frame = FRAMES[tile].clone();
      position[Math.abs(frame[2]) - 1] = n * Integer.signum(frame[2]);
      position[3] = level;
    }

    void walk(Axis axis, int steps) {
      if (axis == Z) {
        position[3] += steps;
        return;
      }
      int sign = Integer.signum(steps);
      for (int step = 0; step < Math.abs(steps); step++) {
        int way = sign * frame[axis.index()];
        if (position[Math.abs(way) - 1] == n * Integer.signum(way)) {
          frame[axis.index()] = -sign * frame[2];
          frame[2] = way;
          way = sign * frame[axis.index()];
        }
        position[Math.abs(way) - 1] += Integer.signum(way);
      }
    }
  }
}
