package gcl.grid;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.comm.Codec;
import gcl.comm.Reduction;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import gcl.global.Global;
import gcl.global.Grids;
import gcl.global.Redistribution;
import gcl.halo.HaloExchange;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.particle.ParticleAttribute;
import gcl.particle.Particles;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Masks, weights and rebalancing. {@code gcl check} compares whole solvers with dense runs. */
class MaskTest {
  private static final GridSpec SPEC = Grid.of(24, 18, 3).periodic(X).halo(Halo.of(1, 1, 0));

  /** An L along the western and the southern side, which leaves the middle and the north free. */
  private static final Mask.OfCell L = (i, j, _) -> (i > 0 && i < 6) || j < 4;

  /** The parts 7, 8, 10 and 11 lie two cells or more from the L, and so need no rank. */
  private static final GridSpec CUT =
      SPEC.mask(Mask.of(L)).split(X, 6, 6, 6, 6).split(Y, 6, 6, 6).ranks(4, 3, 1);

  private static final double FILL = -9;

  @TempDir Path folder;

  @Test
  void boxesWithNothingInThemOrTheirHaloGetNoRank() {
    Decomposition cells = CUT.decompose(9);
    assertThat(IntStream.range(0, 12).filter(part -> cells.rankOf(part).isPresent()))
        .containsExactly(0, 1, 2, 3, 4, 5, 6, 9);
    assertThat(cells.owned(7)).isEqualTo(new Box(18, 24, 0, 6, 0, 3));
    assertThat(cells.owned(8).isEmpty()).isTrue();
    assertThat(cells.owner(-1, 0, 0)).hasValue(7);
    assertThat(cells.owner(-1, 6, 0)).isEmpty();
    assertThat(cells.neighbour(0, X, -1)).hasValue(7);
    assertThat(cells.neighbour(7, Y, 1)).isEmpty();
    assertThatThrownBy(() -> CUT.decompose(7)).hasMessageContainingAll("8 of the 4x3x1", "7 ranks");
  }

  @Test
  void aMaskMakesRoomForMoreBoxesThanRanks() {
    Decomposition cells =
        Grid.of(96, 96).halo(1).mask(Mask.of((i, j, _) -> i < 14 || j < 14)).decompose(11);
    assertThat(cells.processGrid().ranks()).isGreaterThan(11);
    Box.of(96, 14, 1).forEach((i, j, k) -> assertThat(cells.owner(i, j, k)).isPresent());
  }

  @Test
  void cutsFollowTheWeights() {
    Decomposition cells =
        Grid.of(100).halo(1).weights(Weights.of((i, _, _) -> i < 50 ? 9 : 1)).decompose(2);
    assertThat(cells.split(X)).isEqualTo(Split.of(28, 72));
    assertThat(cells.hasGaps()).isFalse();
  }

  @Test
  void blocksBalanceWhatStraightCutsCannot() {
    Weights.OfCell ring =
        (i, j, _) -> Math.abs(Math.hypot(i - 90, j - 50) - 35) < 15 ? 3 + i % 2 : 0;
    World.run(
        13,
        comm -> {
          Mask mask = Mask.of((i, j, k) -> ring.at(i, j, k) > 0);
          try (BlockGrid grid =
              Grid.of(200, 110)
                  .halo(1)
                  .mask(mask)
                  .weights(Weights.of(ring))
                  .inBlocks()
                  .open(comm)) {
            double[] own = {0, 0};
            for (Grid block : grid.blocks()) {
              block.owned().forEach((i, j, k) -> own[0] += ring.at(i, j, k));
              own[1] += (double) block.owned().cells();
            }
            assertThat(comm.allReduce(own[0], Reduction.MAX))
                .isLessThan(1.05 * comm.allReduce(own[0], Reduction.SUM) / comm.size());
            assertThat(comm.allReduce(own[1], Reduction.SUM)).isLessThan(0.5 * 200 * 110);
          }
        });
  }

  @Test
  void aFieldOfColumnsIsAMaskToo() {
    World.run(
        9,
        comm -> {
          try (Grid plain = SPEC.ranks(3, 1, 3).open(comm)) {
            FloatField depth = plain.field("depth").axes(Y, X).floats();
            depth
                .owned()
                .forEach(
                    (i, j, k) ->
                        depth.set(i, j, L.isActive(i, j, k) ? -4 : j % 2 == 0 ? 0 : Float.NaN));
            try (Grid grid = CUT.mask(Mask.of(depth)).open(comm)) {
              assertThat(grid.decomposition()).isEqualTo(CUT.decompose(9));
            }
          }
        });
  }

  @Test
  void ghostsGathersAndFilesHaveTheFillValueInTheGaps() {
    Path path = folder.resolve("state.nc");
    World.run(
        9,
        comm -> {
          try (Grid grid = CUT.open(comm);
              Grid plain = SPEC.open(comm)) {
            Weights.OfCell right =
                (i, j, k) ->
                    grid.decomposition().owner(i, j, k).isPresent()
                        ? value(Math.floorMod(i, 24), j, k)
                        : FILL;
            DoubleField t = numbered(grid.field("t").fillValue(FILL));
            HaloExchange.plan(t).exchange();
            Box rows =
                t.owned().isEmpty()
                    ? t.owned()
                    : t.allocated().intersect(new Box(-1, 25, 0, 18, 0, 3));
            rows.forEach((i, j, k) -> assertThat(t.get(i, j, k)).isEqualTo(right.at(i, j, k)));

            double[] all = Global.gather(8, t);
            Box.of(24, 18, all.length / (24 * 18))
                .forEach(
                    (i, j, k) ->
                        assertThat(all[i + 24 * (j + 18 * k)]).isEqualTo(right.at(i, j, k)));

            Checkpoint.write(path, Metadata.of("step", 1), t);
            DoubleField dense = plain.doubles("t");
            DoubleField again = grid.doubles("t");
            try (Checkpoint saved = Checkpoint.open(comm, path)) {
              saved.restore(dense);
              saved.restore(again);
            }
            for (DoubleField read : List.of(dense, again)) {
              read.owned()
                  .forEach((i, j, k) -> assertThat(read.get(i, j, k)).isEqualTo(right.at(i, j, k)));
            }
          }
        });
  }

  @Test
  void aProfileCountsOnceThoughItsFirstLayerHasGaps() {
    World.run(
        8,
        comm -> {
          Mask mirrored = Mask.of((i, j, k) -> L.isActive(23 - i, j, k));
          try (Grid grid = CUT.mask(mirrored).open(comm)) {
            DoubleField latitude = grid.field("latitude").axes(Y).doubles();
            latitude.owned().forEach((i, j, k) -> latitude.set(i, j, k, j));
            assertThat(Global.sum(latitude)).isEqualTo(17 * 18 / 2);
            assertThat(comm.broadcast(0, Global.gather(0, latitude), Codec.DOUBLES))
                .containsExactly(IntStream.range(0, 18).asDoubleStream().toArray());
          }
        });
  }

  @Test
  void measuredTimesMoveTheCutsTowardsTheSlowRank() {
    World.run(
        2,
        comm -> {
          try (Grid even = Grid.of(100).halo(1).open(comm);
              Grid next = even.rebalanced(Weights.measured(even, comm.rank() == 0 ? 9 : 1));
              Grid last = next.rebalanced(Weights.measured(next, 5))) {
            assertThat(next.decomposition().split(X)).isEqualTo(Split.of(28, 72));
            assertThat(last.decomposition()).isEqualTo(next.decomposition());
          }
        });
  }

  @Test
  void aSmallHeavyClusterIsSharedWhateverTheHalo() {
    Weights cluster = Weights.of((i, j, k) -> i < 8 && j < 8 && k < 8 ? 10_000 : 1);
    for (int halo = 0; halo <= 3; halo++) {
      Decomposition cells = Grid.of(64, 64, 64).halo(halo).weights(cluster).decompose(8);
      for (int rank = 0; rank < 8; rank++) {
        assertThat(cells.cellsOf(rank).intersect(Box.of(8, 8, 8)).cells()).isBetween(48L, 80L);
      }
    }
  }

  @Test
  void particlesFollowARebalancedGrid() {
    World.run(
        3,
        comm -> {
          try (Grid even = Grid.of(30, 4).periodic(X).halo(1).open(comm);
              Grid next = even.rebalanced(Weights.of((i, _, _) -> i < 6 ? 1 : 0));
              Particles dust = Particles.in(3, 1).like(even.decomposition()).open(comm)) {
            ParticleAttribute<long[]> id = dust.longs("id", 1);
            for (int n = comm.rank(); n < 60; n += comm.size()) {
              int at = dust.add(1);
              dust.positions().array()[2 * at] = 0.005 + 0.01 * n;
              id.array()[at] = n;
            }
            dust.migrate();
            dust.findGhosts(0.1);
            dust.migrateTo(next.decomposition());
            assertThat(dust.owned()).isEqualTo(20);
            for (int n = 0; n < dust.owned(); n++) {
              assertThat(dust.positions().array()[2 * n])
                  .isEqualTo(0.005 + 0.01 * (double) id.array()[n]);
              assertThat(next.owned().contains(dust.cell(n, X), 0, 0)).isTrue();
            }
            dust.findGhosts(0.1);
            assertThat(dust.ghosts()).isEqualTo(comm.rank() == 0 ? 10 : 20);
          }
        });
  }

  @Test
  void badMasksAndWeightsFailOnAllRanks() {
    World.run(
        3,
        comm -> {
          for (boolean inBlocks : List.of(false, true)) {
            Function<GridSpec, AutoCloseable> open =
                spec -> inBlocks ? spec.inBlocks().open(comm) : spec.open(comm);
            refused(
                comm, () -> open.apply(SPEC.mask(Mask.of((_, _, _) -> false))), "no active cell");
            refused(comm, () -> open.apply(SPEC.weights(Weights.of((_, _, _) -> 0))), "above 0");
            for (double bad : List.of(-1.0, Double.NaN, Double.POSITIVE_INFINITY)) {
              Weights weights = Weights.of((i, j, k) -> i == 5 && j == 7 && k == 2 ? bad : 1);
              refused(
                  comm, () -> open.apply(SPEC.weights(weights)), bad + " in the cell (5, 7, 2)");
            }
            // Both have as many cells in every column.
            Mask own = Mask.of((i, j, k) -> i + j > 0 || k == (comm.rank() == 2 ? 0 : 1));
            refused(comm, () -> open.apply(SPEC.mask(own)), "rank 2 has a mask", "same function");
            refused(
                comm, () -> open.apply(comm.rank() == 1 ? SPEC : SPEC.mask(Mask.of(L))), "no mask");
          }
          try (Grid grid = SPEC.open(comm);
              Grid other = Grid.of(24, 17).open(comm)) {
            DoubleField cost = grid.doubles("cost");
            cost.owned().forEach((i, j, k) -> cost.set(i, j, k, i == 23 && j == 17 ? -2 : 1));
            refused(comm, () -> grid.rebalanced(Weights.of(cost)), "-2.0 in the cell (23, 17, 0)");
            refused(
                comm, () -> grid.rebalanced(Weights.of(other.doubles("w"))), "\"w\"", "each cell");
            refused(
                comm,
                () -> grid.rebalanced(Weights.measured(grid, 1 - comm.rank())),
                "rank 2",
                "-1.0");
            refused(comm, () -> grid.rebalanced(Weights.measured(other, 1)), "other cells");
          }
        });
  }

  @Test
  void whatAMaskCannotServeIsRefused() {
    World.run(
        8,
        comm -> {
          try (Grid grid = CUT.open(comm)) {
            assertThatThrownBy(() -> grid.field("wide").halo(2).doubles())
                .hasMessageContaining("widest halo");
            assertThatThrownBy(() -> grid.field("n").fillValue(0.5).ints())
                .hasMessageContaining("whole number");
            refused(comm, () -> Grids.halved(grid), "gaps");
            refused(comm, () -> Particles.in(1, 1, 1).like(grid.decomposition()), "weights alone");
            DoubleField odd = grid.field("odd").fillValue(comm.rank()).doubles();
            refused(comm, () -> HaloExchange.plan(odd), "the fill value 1.0");
          }
        });
  }

  @Test
  void noFieldIsCopiedUnlessAllCanBe() {
    World.run(
        2,
        comm -> {
          try (Grid old = SPEC.open(comm);
              Grid next = old.rebalanced(Weights.of((i, _, _) -> i))) {
            numbered(old.field("a"));
            DoubleField scratch = old.doubles("scratch");
            DoubleField a = next.doubles("a");
            refused(comm, () -> Redistribution.copyFields(old, next), "0 fields named \"scratch\"");
            next.floats("scratch");
            refused(comm, () -> Redistribution.copyFields(old, next), "doubles", "floats");
            assertThat(Global.normMax(a)).isZero();
            scratch.close();
            Redistribution.copyFields(old, next);
            a.owned().forEach((i, j, k) -> assertThat(a.get(i, j, k)).isEqualTo(value(i, j, k)));
          }
        });
  }

  private static DoubleField numbered(FieldSpec spec) {
    DoubleField field = spec.doubles();
    field.owned().forEach((i, j, k) -> field.set(i, j, k, value(i, j, k)));
    return field;
  }

  private static double value(int i, int j, int k) {
    return 1 + i + 100 * j + 10_000 * k;
  }
}
