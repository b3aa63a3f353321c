package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.CubeCorners;
import gcl.geometry.Halo;
import gcl.geometry.Pivot;
import gcl.grid.BlockGrid;
import gcl.grid.BlockGridSpec;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.Mask;
import gcl.grid.Weights;
import gcl.programs.AnyGrid;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A random grid with a few random boxes of active cells.
 *
 * @param edges one of {@link #EDGES}, or the cubed sphere
 * @param active the boxes of each tile
 * @param heavy the box whose cells weigh more
 */
record MaskedCase(
    Box cells,
    int halo,
    int edges,
    boolean inBlocks,
    List<List<Box>> active,
    Box heavy,
    boolean byTimes) {
  private static final List<UnaryOperator<GridSpec>> EDGES =
      List.of(
          spec -> spec,
          spec -> spec.periodic(X, Y),
          spec -> spec.periodic(X, Y).shifted(X, Y, 5),
          spec -> spec.periodic(X).poles(),
          spec -> spec.periodic(X).fold(Pivot.T),
          spec -> spec.periodic(X).fold(Pivot.F));

  static MaskedCase draw(Random random) {
    int edges = random.nextInt(EDGES.size() + 1);
    boolean isCube = edges == EDGES.size();
    int nx = 2 * random.nextInt(5, isCube ? 9 : 24);
    Box cells = Box.of(nx, isCube ? nx : random.nextInt(9, 40), random.nextInt(1, 3));
    List<List<Box>> active =
        IntStream.range(0, isCube ? 6 : 1)
            .mapToObj(
                tile ->
                    Stream.generate(() -> within(cells, random))
                        .limit(tile == 0 ? 3 : tile % 2)
                        .toList())
            .toList();
    return new MaskedCase(
        cells,
        random.nextInt(1, 3),
        edges,
        isCube || random.nextBoolean(),
        active,
        within(cells, random),
        random.nextBoolean());
  }

  boolean isCube() {
    return edges == EDGES.size();
  }

  boolean isActive(int tile, int i, int j, int k) {
    return active.get(tile).stream().anyMatch(box -> box.contains(i, j, k));
  }

  AnyGrid openDense(Communicator oneRank) {
    return isCube()
        ? new AnyGrid.OfBlocks(cube().blocks(1, 1, 1).open(oneRank))
        : new AnyGrid.OfGrid(grid().open(oneRank));
  }

  AnyGrid open(Communicator comm, boolean accelerated) {
    Mask mask = Mask.ofTiles(tile -> (i, j, k) -> isActive(tile, i, j, k));
    if (!inBlocks) {
      return new AnyGrid.OfGrid(
          (accelerated ? grid().accelerated() : grid()).mask(mask).open(comm));
    }
    BlockGridSpec blocks = isCube() ? cube().blocks(3, 2, 1) : grid().inBlocks().blocks(5, 4, 1);
    return new AnyGrid.OfBlocks(
        (accelerated ? blocks.accelerated() : blocks).mask(mask).open(comm));
  }

  Weights laterWeights(AnyGrid open) {
    return switch (open) {
      case AnyGrid.OfGrid(Grid grid) when byTimes ->
          Weights.measured(grid, 1 + grid.communicator().rank() % 3);
      case AnyGrid.OfBlocks(BlockGrid grid) when byTimes ->
          Weights.measured(grid, 1 + grid.communicator().rank() % 3);
      default -> Weights.of((i, j, k) -> heavy.contains(i, j, k) ? 9 : (i + j) % 2);
    };
  }

  private GridSpec grid() {
    return EDGES
        .get(edges)
        .apply(Grid.of(cells.x1(), cells.y1(), cells.z1()))
        .halo(Halo.of(halo, halo, 0));
  }

  private BlockGridSpec cube() {
    return BlockGrid.cubedSphere(cells.x1(), cells.z1())
        .halo(Halo.of(halo, halo, 0))
        .cubeCorners(CubeCorners.FOR_X);
  }

  /** Returns a small box, which often touches an edge. */
  private static Box within(Box cells, Random random) {
    Box box = cells;
    for (Axis axis : Axis.values()) {
      int size = random.nextInt(1, 2 + cells.size(axis) / 3);
      int begin =
          Math.clamp(random.nextInt(-size, cells.size(axis) + size), 0, cells.size(axis) - size);
      box = box.with(axis, begin, begin + size);
    }
    return box;
  }
}
