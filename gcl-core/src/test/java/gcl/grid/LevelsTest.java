package gcl.grid;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.geometry.Box;
import gcl.global.Global;
import org.junit.jupiter.api.Test;

/** Fields with their own number of levels. The random checks try them in every exchange. */
class LevelsTest {
  @Test
  void levelsAreSplitOverTheRanksThatHaveCells() {
    World.run(
        3,
        comm -> {
          try (Grid grid = Grid.of(3, 2, 9).split(Z, 8, 0, 1).halo(1).open(comm)) {
            DoubleField soil = grid.field("soil").levels(6).doubles();
            DoubleField profile = grid.field("profile").axes(Z).levels(4).staggered(Z).doubles();
            assertThat(soil.domain()).isEqualTo(Box.of(3, 2, 6));
            assertThat(soil.owned().size(Z)).isEqualTo(comm.rank() == 1 ? 0 : 3);
            assertThat(grid.field("air").levels(9).doubles().owned()).isEqualTo(grid.owned());
            profile.owned().forEach((i, j, k) -> profile.set(i, j, k, k));
            assertThat(Global.sum(profile)).isEqualTo(10);
            assertThat(Global.gather(1, profile))
                .containsExactly(comm.rank() == 1 ? new double[] {0, 1, 2, 3, 4} : new double[0]);
          }
        });
  }

  @Test
  void impossibleLevelsAndMixedOnesAreRefused() {
    World.run(
        2,
        comm -> {
          try (Grid flat = Grid.of(3, 2).open(comm);
              Grid grid = Grid.of(3, 2, 9).ranks(1, 1, 2).open(comm)) {
            assertThatThrownBy(() -> flat.field("a").levels(2)).hasMessageContaining("no axis z");
            assertThatThrownBy(() -> grid.field("a").levels(0)).hasMessageContaining("at least 1");
            assertThatThrownBy(grid.field("a").axes(X, Y).levels(2)::doubles)
                .hasMessageContaining("give it the axis z");
            // One rank owns as much of either.
            DoubleField four = grid.field("four").levels(4).doubles();
            DoubleField five = grid.field("five").levels(5).doubles();
            assertThatThrownBy(() -> four.swap(five))
                .hasMessageContainingAll("on 4 levels", "on 5 levels");
            assertThatThrownBy(() -> Global.dot(four, five)).hasMessageContaining("same points");
          }
        });
  }
}
