package gcl.internal.plan;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.internal.topology.Direction;
import gcl.internal.topology.GridSeams;
import gcl.internal.topology.IndexMap;
import gcl.internal.topology.Lattice;
import gcl.internal.topology.ListedPartition;
import gcl.internal.topology.Partition.Block;
import gcl.internal.topology.Seam;
import gcl.internal.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Plans over turned edges and with blocks of any shapes on a rank. */
class SeamTest {
  private static final int NX = 8;
  private static final int NY = 5;
  private static final List<Axis> AXES = List.of(X, Y);
  private static final Box DOMAIN = Box.of(NX, NY, 1);
  private static final Box ALL = DOMAIN.grow(Halo.of(9, 9, 0));

  /** The tripolar fold about a cell's centre, whose top row is half a copy of its other half. */
  @Test
  void aFoldReversesBothAxesAndReachesIntoTheDomain() {
    IndexMap halfTurn =
        IndexMap.IDENTITY
            .with(X, new IndexMap.Term(new Direction(X, true), NX))
            .with(Y, new IndexMap.Term(new Direction(Y, true), 2 * NY - 2));
    List<Seam> seams = new ArrayList<>(GridSeams.periodic(DOMAIN, List.of(X)).seams());
    seams.add(new Seam(ALL.with(Y, NY, ALL.y1()), halfTurn));
    seams.add(new Seam(new Box(NX / 2 + 1, NX, NY - 1, NY, 0, 1), halfTurn));
    check(
        new Topology.Single(DOMAIN, seams),
        (i, j) -> {
          int x = Math.floorMod(i, NX);
          boolean folded = j >= NY || (j == NY - 1 && x > NX / 2);
          return folded ? new int[] {(NX - x) % NX, 2 * NY - 2 - j} : new int[] {x, j};
        });
  }

  /** Beyond the west edge lies the south edge's side of the domain, a quarter turn round. */
  @Test
  void aTurnedEdgeSwapsTheAxes() {
    IndexMap quarterTurn =
        IndexMap.IDENTITY
            .with(X, new IndexMap.Term(new Direction(Y, true), -1))
            .with(Y, new IndexMap.Term(new Direction(X, false), 2));
    var west = new Seam(new Box(ALL.x0(), 0, 0, NY, 0, 1), quarterTurn);
    check(
        new Topology.Single(DOMAIN, List.of(west)),
        (i, j) -> i < 0 && j >= 0 && j < NY ? new int[] {j + 2, -1 - i} : new int[] {i, j});
  }

  @Test
  void seamsThatGoInACircleAreRefused() {
    var circle = new Topology.Single(DOMAIN, List.of(Seam.identity(DOMAIN)));
    assertThatIllegalArgumentException().isThrownBy(() -> circle.resolve(Seam.identity(DOMAIN)));
  }

  /**
   * Compares plans for random blocks with {@code source}, which gives the point that one copies.
   */
  private static void check(Topology topology, BiFunction<Integer, Integer, int[]> source) {
    var random = new Random(7);
    for (int n = 0; n < 40; n++) {
      int ranks = 1 + random.nextInt(3);
      ListedPartition partition = randomPartition(random, ranks);
      Halo widths =
          new Halo(
              random.nextInt(4), random.nextInt(4), random.nextInt(3), random.nextInt(3), 0, 0);
      var spec =
          new GhostSpec(
              random.nextBoolean() ? AXES : AXES.reversed(), widths, true, GhostSpec.EVERYWHERE);
      Planner planner = Planner.ofGhosts(topology, partition, _ -> spec, Mirror::fetches);
      List<Plan> plans =
          IntStream.range(0, ranks)
              .mapToObj(rank -> planner.plan(rank).withoutCopiesInPlace())
              .toList();

      Map<Cell, Cell> owners = new HashMap<>();
      for (Block block : partition.blocks()) {
        for (Cell cell : Cell.of(block.rank(), block.index(), block.box().grow(widths))) {
          int[] at = source.apply(cell.i(), cell.j());
          for (Block owner :
              partition.meeting(Lattice.ONLY, new Box(at[0], at[0] + 1, at[1], at[1] + 1, 0, 1))) {
            owners.put(cell, new Cell(owner.rank(), owner.index(), at[0], at[1], 0));
          }
        }
      }
      owners.entrySet().removeIf(entry -> entry.getKey().equals(entry.getValue()));
      assertThat(ReversalTest.sources(plans)).isNotEmpty().isEqualTo(owners);
      ReversalTest.checkReverse(plans, partition.blocks().size(), owners);
    }
  }

  /** Cuts the domain into rows of bricks, and deals them out at random. */
  private static ListedPartition randomPartition(Random random, int ranks) {
    List<Block> blocks = new ArrayList<>();
    int[] counts = new int[ranks];
    for (int y = 0; y < NY; y = blocks.getLast().box().y1()) {
      int top = random.nextInt(y, NY) + 1;
      for (int x = 0; x < NX; x = blocks.getLast().box().x1()) {
        int rank = random.nextInt(ranks);
        blocks.add(
            new Block(
                rank,
                counts[rank]++,
                Lattice.ONLY,
                new Box(x, random.nextInt(x, NX) + 1, y, top, 0, 1)));
      }
    }
    return new ListedPartition(blocks);
  }
}
