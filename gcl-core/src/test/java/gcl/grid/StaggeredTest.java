package gcl.grid;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.grid.BoundaryTest.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.halo.HaloExchange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StaggeredTest {
  @Test
  void theLastPointGoesWithTheLastCellWhereverRanksAreEmpty() {
    on(
        5,
        Grid.of(5, 3).split(X, 0, 2, 0, 3, 0).periodic(Y),
        grid -> {
          DoubleField nodes = grid.field("n").staggered(X, Y).doubles();
          int[] cuts = {0, 0, 2, 2, 6, 6};
          int rank = grid.communicator().rank();
          assertThat(nodes.domain()).isEqualTo(Box.of(6, 3, 1));
          assertThat(nodes.owned()).isEqualTo(new Box(cuts[rank], cuts[rank + 1], 0, 3, 0, 1));
          assertThat(nodes.decomposition().owner(5, 3, 0)).hasValue(3);
          assertThat(grid.field("p").axes(Y).doubles().domain()).isEqualTo(Box.of(1, 3, 1));
        });
  }

  @Test
  void theLargestGridHasRoomForItsLastNode() {
    Decomposition nodes = Grid.of(1 << 30).decompose(2).staggered(Set.of(X));
    assertThat(nodes.owned(1).x1()).isEqualTo((1 << 30) + 1);
  }

  @Test
  void interiorAndRimShareOutThePointsAndTheInteriorMeetsNoGhostOfTheCells() {
    on(
        4,
        Grid.of(13, 9).halo(2).ranks(2, 2),
        grid -> {
          DoubleField u = grid.field("u").staggered(X).doubles();
          List<Box> boxes = new ArrayList<>(u.rim());
          boxes.add(u.interior());
          boxes.forEach(box -> box.forEach((i, j, _) -> u.set(i, j, u.get(i, j) + 1)));
          u.allocated()
              .forEach(
                  (i, j, _) ->
                      assertThat(u.get(i, j)).isEqualTo(u.owned().contains(i, j, 0) ? 1 : 0));
          assertThat(u.interior()).isEqualTo(grid.interior());
          DoubleField line = grid.field("line").axes(X).halo(1).doubles();
          assertThat(line.interior())
              .isEqualTo(new Box(grid.owned().x0() + 1, grid.owned().x1() - 1, 0, 1, 0, 1));
        });
  }

  @Test
  void anotherStaggeringDoesNotFitAPlanOrAMissingAxis() {
    on(
        1,
        Grid.of(4, 3).periodic(X).halo(1),
        grid -> {
          HaloExchange halo = HaloExchange.plan(grid.doubles("h"));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> halo.exchange(grid.field("u").staggered(X).doubles()))
              .withMessageContaining("staggered in [x]");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> grid.field("w").staggered(Z).doubles())
              .withMessageContaining("cannot be staggered in [z]");
        });
  }
}
