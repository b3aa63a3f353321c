package gcl.global;

import static gcl.geometry.Axis.X;
import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import gcl.World;
import gcl.comm.Communicator;
import gcl.geometry.Box;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.DoubleField;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.Mask;
import gcl.halo.HaloExchange;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the random cases of {@code gcl check --only=global.coupling} do not draw. */
class CouplingTest {
  private static final GridSpec SPEC = Grid.of(12, 7).halo(1);

  @Test
  void landArrivesAsTheSourcesFillValue() {
    twoModels(
        (world, own, isOcean) -> {
          GridSpec ocean = SPEC.mask(Mask.of((i, _, _) -> i < 5)).split(X, 3, 3, 6).ranks(3, 1);
          try (Grid grid = (isOcean ? ocean : SPEC).open(own)) {
            DoubleField sst = grid.field("sst").fillValue(isOcean ? Double.NaN : 5).doubles();
            sst.owned().forEach((i, j, _) -> sst.set(i, j, isOcean ? i + 100 * j : -1));
            RedistributionSpec spec = Redistribution.among(world);
            Redistribution heat = (isOcean ? spec.from(sst) : spec.to(sst)).plan();
            heat.begin();
            assertThatIllegalStateException().isThrownBy(() -> HaloExchange.plan(sst).exchange());
            heat.end();
            sst.owned()
                .forEach(
                    (i, j, _) ->
                        assertThat((Double) sst.get(i, j))
                            .isEqualTo((Double) (i < 6 ? i + 100.0 * j : Double.NaN)));
          }
        });
  }

  @Test
  void allTilesGoToAllTilesAndOneTileToANest() {
    twoModels(
        (world, own, isFirst) -> {
          try (BlockGrid sphere = BlockGrid.cubedSphere(5).halo(1).open(own);
              Grid nest = Grid.of(3, 2).open(world)) {
            BlockField<DoubleField> q = sphere.doubles("q");
            for (DoubleField part : isFirst ? q.parts() : List.<DoubleField>of()) {
              part.owned()
                  .forEach((i, j, _) -> part.set(i, j, 100 * part.grid().tile() + 10 * j + i));
            }
            RedistributionSpec spec = Redistribution.among(world);
            (isFirst ? spec.from(q) : spec.to(q)).plan().run();
            DoubleField inner = nest.doubles("inner");
            Box box = new Box(2, 5, 1, 3, 0, 1);
            (isFirst ? spec : spec.from(q, 4, box)).to(inner).plan().run();
            inner
                .owned()
                .forEach((i, j, _) -> assertThat(inner.get(i, j)).isEqualTo(412 + 10 * j + i));
            refused(world, () -> (isFirst ? spec : spec.from(q, box)).to(inner).plan(), "6 tiles");
          }
        });
  }

  @Test
  void sidesThatDoNotFitFailOnBoth() {
    twoModels(
        (world, own, isFirst) -> {
          try (Grid grid = SPEC.open(own)) {
            DoubleField u = grid.doubles("u");
            FloatField narrow = grid.floats("narrow");
            RedistributionSpec spec = Redistribution.among(world);
            RedistributionSpec sent = spec.from(u);
            Box corner = Box.of(2, 2, 1);
            refused(world, () -> (isFirst ? sent : spec.to(narrow)).plan(), "doubles", "floats");
            refused(world, () -> (isFirst ? sent : spec.to(u, corner)).plan(), "[0, 12)", "[0, 2)");
            refused(world, () -> (isFirst ? sent : spec).plan(), "rank 2 has neither");
            refused(world, sent::plan, "call to()");
            refused(world, () -> (isFirst ? sent.to(u) : spec.to(u)).plan(), "into itself");
            refused(
                world,
                () -> (isFirst ? spec.from(u, corner.shift(X, -1)) : spec.to(u, corner)).plan(),
                "periodic edge");
            Box each = corner.shift(X, own.rank());
            refused(
                world,
                () -> (isFirst ? spec.from(u, corner) : spec.to(u, each)).plan(),
                "the same box");
            refused(
                world,
                () -> (world.rank() == 0 ? sent : spec.to(u)).plan(),
                "1 ranks copy from",
                "has 2");
            refused(own, () -> Redistribution.among(own).from(u).plan(), "call to()");
          }
        });
  }

  private interface Model {
    void run(Communicator world, Communicator own, boolean isFirst);
  }

  /** Runs one model on two ranks, and another on three. */
  private static void twoModels(Model model) {
    World.run(
        5,
        world -> {
          try (Communicator own = world.split(world.rank() < 2 ? 0 : 1, 0)) {
            model.run(world, own, world.rank() < 2);
          }
        });
  }
}
