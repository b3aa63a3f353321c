package gcl.grid;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import gcl.World;
import gcl.comm.Reduction;
import gcl.geometry.Pivot;
import gcl.global.Global;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seams that cannot be, and fields that do not fit them, are refused on all ranks. */
class SeamErrorsTest {
  private static final BlockGridSpec PAIR = BlockGrid.of(4, 6).andTile(5, 6).halo(1);
  private static final int[] EAST = {5, 1, 5, 7};
  private static final int[] WEST = {1, 1, 1, 7};

  @Test
  void foldsAndPolesNeedEvenPeriodicRows() {
    World.run(
        2,
        comm -> {
          refused(
              comm,
              () -> Grid.of(7, 4).periodic(X).fold(Pivot.T).open(comm),
              "north fold",
              "even number");
          refused(comm, () -> Grid.of(7, 4).periodic(X).poles().open(comm), "pole", "even number");
          refused(comm, () -> Grid.of(8, 4).fold(Pivot.F).open(comm), "periodic(X)");
          refused(
              comm,
              () -> Grid.of(8, 4).periodic(X).poles().fold(Pivot.F).open(comm),
              "leave out one");
          refused(
              comm,
              () -> Grid.of(8, 4).periodic(X).shifted(X, Y, 1).open(comm),
              "both axes periodic");
        });
  }

  @Test
  void ranksMustAgreeOnTheSeams() {
    World.run(
        2,
        comm -> {
          Pivot pivot = comm.rank() == 0 ? Pivot.T : Pivot.F;
          refused(
              comm, () -> Grid.of(8, 4).periodic(X).fold(pivot).open(comm), "about T", "about F");
          BlockGridSpec spec = comm.rank() == 0 ? PAIR.join(0, EAST, 1, WEST, 1, 2) : PAIR;
          refused(comm, () -> spec.open(comm), "the seam from tile 0");
        });
  }

  @Test
  void seamsThatContradictEachOtherAreNamed() {
    BlockGridSpec joined = PAIR.join(0, EAST, 1, WEST, 1, 2);
    BlockGridSpec overlapping =
        joined.join(0, new int[] {5, 2, 5, 4}, 1, new int[] {6, 1, 6, 3}, -1, 2);
    BlockGridSpec reversed = joined.join(1, WEST, 0, new int[] {5, 7, 5, 1}, 1, -2);
    BlockGridSpec onItself = PAIR.join(0, EAST, 0, EAST, -1, 2);
    World.run(
        3,
        comm -> {
          refused(comm, () -> overlapping.open(comm), "[5, 2, 5, 4]", "overlaps", "one seam");
          refused(
              comm,
              () -> reversed.open(comm),
              "[5, 7, 5, 1]",
              "disagrees with",
              "alike from both sides");
          refused(comm, () -> onItself.open(comm), "[5, 1, 5, 7]", "to itself");
        });
  }

  @Test
  void aSeamMustFitItsTiles() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PAIR.join(0, EAST, 2, WEST, 1, 2))
        .withMessageContaining("from 0 to 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PAIR.join(0, new int[] {4, 0, 4, 6}, 1, WEST, 1, 2))
        .withMessageContaining("count vertices from 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PAIR.join(0, EAST, 1, WEST, 1, -2))
        .withMessageContaining("does not fit the transform");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PAIR.join(0, EAST, 1, WEST, 1, 2, 3))
        .withMessageContaining("tiles of 2 axes");
  }

  @Test
  void aComponentNeedsItsPartnerWhereTheEdgeTurns() {
    World.run(
        7,
        comm -> {
          try (BlockGrid cube = BlockGrid.cubedSphere(4).halo(1).open(comm)) {
            BlockField<DoubleField> u = cube.field("u", spec -> spec.vector(X).doubles());
            BlockField<DoubleField> v = cube.field("v", spec -> spec.vector(Y).doubles());
            BlockField<DoubleField> faces =
                cube.field("faces", spec -> spec.staggered(X).doubles());
            refused(
                comm, () -> HaloExchange.plan(u, v), "the seam from tile", "\"u\"", "partners()");
            refused(comm, () -> HaloExchange.plan(faces), "\"faces\"", "staggered in [y]");
            refused(comm, () -> cube.partners(v, u), "in the order x, y, z");
            cube.partners(u, v);
            refused(comm, () -> HaloExchange.plan(v), "add \"u\" to the exchange");
          }
        });
  }

  @Test
  void anExchangeKeepsThePartnersThatItWasPlannedWith() {
    World.run(
        2,
        comm -> {
          try (BlockGrid cube = BlockGrid.cubedSphere(4).halo(1).open(comm)) {
            List<BlockField<DoubleField>> all =
                Stream.of("a", "b", "c", "d", "s", "t").map(cube::doubles).toList();
            cube.partners(all.get(0), all.get(1));
            cube.partners(all.get(2), all.get(3));
            HaloExchange pair = HaloExchange.plan(all.get(0), all.get(1));
            pair.exchange(all.get(2), all.get(3));
            refused(comm, () -> pair.exchange(all.get(3), all.get(2)), "plan one for them");
            refused(comm, () -> pair.exchange(all.get(4), all.get(5)), "plan one for them");
            cube.partners(all.get(4), all.get(5));
            pair.exchange(all.get(4), all.get(5));
            BlockField<DoubleField> early = cube.doubles("early");
            HaloExchange.plan(cube.doubles("scalar")).exchange(early);
            refused(
                comm, () -> cube.partners(early, cube.doubles("late")), "call partners() before");
            all.get(1).close();
            cube.partners(all.get(0), cube.doubles("another"));
          }
        });
  }

  @Test
  void oneTilesBoundaryHoldsNoGhostsOfAnother() {
    World.run(
        1,
        comm -> {
          try (BlockGrid pair = PAIR.join(0, EAST, 1, WEST, 1, 2).open(comm)) {
            BlockField<DoubleField> q =
                pair.field(
                    "q", spec -> spec.boundary(0, Y, Boundary.even(), Boundary.even()).doubles());
            HaloExchange halo = HaloExchange.plan(q);
            halo.begin();
            assertThat(q.parts().getLast().get(2, -1)).isZero();
            assertThatIllegalStateException().isThrownBy(() -> q.parts().getFirst().get(2, -1));
            halo.end();
          }
        });
  }

  @Test
  void whatASeamCannotTurnIsRefused() {
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(8, 4, 2).periodic(X).fold(Pivot.F).halo(1).open(comm)) {
            DoubleField lid = grid.field("lid").vector(X).boundary(Z, Boundary.odd(1)).doubles();
            refused(comm, () -> HaloExchange.plan(lid), "\"lid\"", "constant other than 0");
            HaloExchange.plan(Ghosts.FACES, lid).exchange();
            HaloExchange.plan(Ghosts.ALL.along(X, Y), lid).exchange();
            DoubleField inflow =
                grid.field("inflow").vector(Y).boundary(Y, Boundary.fixed(1)).doubles();
            HaloExchange halo = HaloExchange.plan(inflow);
            assertThatIllegalArgumentException()
                .isThrownBy(() -> halo.reverse(Reduction.PRODUCT))
                .withMessageContaining("no one sign");
          }
        });
  }

  @Test
  void callsForAllRanksRefuseOneBlock() {
    World.run(
        1,
        comm -> {
          try (BlockGrid cube = BlockGrid.cubedSphere(4, 3).halo(1).open(comm)) {
            DoubleField part = cube.doubles("q").parts().getFirst();
            refused(comm, () -> HaloExchange.plan(part), "give it a whole BlockField");
            refused(comm, () -> Global.sum(part), "give it a whole BlockField");
            refused(comm, () -> Global.gather(0, part), "one block");
            refused(
                comm, () -> cube.field("a", spec -> spec.axes(X, Z).doubles()), "lacks the axis y");
            refused(
                comm,
                () -> cube.field("b", spec -> spec.components(2).vector(X, Y).doubles()),
                "a field of its own");
          }
        });
  }

  @Test
  void aFieldThatOneBlockRefusesLeavesNoPartOpen() {
    World.run(
        1,
        comm -> {
          try (BlockGrid sphere = BlockGrid.cubedSphere(4).halo(1).open(comm)) {
            List<DoubleField> made = new ArrayList<>();
            Function<FieldSpec, DoubleField> twoParts =
                spec -> {
                  made.add(spec.components(made.size() < 2 ? 1 : 0).doubles());
                  return made.getLast();
                };

            assertThatIllegalArgumentException().isThrownBy(() -> sphere.field("q", twoParts));
            assertThat(made)
                .hasSize(2)
                .allSatisfy(part -> assertThatIllegalStateException().isThrownBy(part::segment));
          }
        });
  }
}
