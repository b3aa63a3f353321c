package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stencils on fields that have their own number of levels. */
class LevelsTest {
  @ParameterizedTest
  @CsvSource({"1, 1, 3", "4, 1, 3", "4, 2, 3", "3, 3, 8"})
  void aStencilCoversTheLevelsOfItsOutput(int ranks, int alongZ, int levels) {
    onGrid(
        ranks,
        Grid.of(7, 5, 6).periodic(X, Z).halo(1).ranks(0, 1, alongZ),
        grid -> {
          DoubleField soil = coded(grid.field("soil").levels(levels).doubles());
          DoubleField next = grid.field("next").levels(levels).doubles();
          Stencil.of((i, j, k) -> next.set(i, j, k, soil.get(i + 1, j, k) - soil.get(i, j, k - 1)))
              .run();
          assertOwned(
              next, (i, j, k) -> code((i + 1) % 7, j, k) - code(i, j, (k + levels - 1) % levels));
          assertThat(Stencil.sum((i, j, k) -> 1 + 0 * soil.get(i, j, k)).run())
              .isEqualTo(7.0 * 5 * levels);
        });
  }

  @Test
  void aColumnSumCoversTheLevelsOfItsInputAndAirMayReadTheTopSoil() {
    onGrid(
        2,
        Grid.of(7, 5, 6).ranks(0, 0, 1),
        grid -> {
          DoubleField soil = coded(grid.field("soil").levels(2).doubles());
          DoubleField water = grid.field("water").axes(X, Y).doubles();
          DoubleField air = grid.doubles("air");
          Stencil.up(Z).of((i, j, k) -> water.set(i, j, water.get(i, j) + soil.get(i, j, k))).run();
          assertOwned(water, (i, j, _) -> code(i, j, 0) + code(i, j, 1));
          Stencil.of((i, j, k) -> air.set(i, j, k, k * soil.get(i, j, 1))).run();
          assertOwned(air, (i, j, k) -> k * code(i, j, 1));
        });
  }

  @Test
  void noLoopGoesOnIntoTheGhostsBeyondAFieldsLastLevel() {
    onGrid(
        1,
        Grid.of(7, 5, 5).halo(1),
        grid -> {
          DoubleField soil = grid.field("soil").levels(4).doubles();
          DoubleField air = grid.doubles("air");
          Stencil.Expression both = (i, j, k) -> 1 + soil.get(i, j, k) * air.get(i, j, k);
          assertThatThrownBy(() -> Stencil.sum(both).run())
              .hasMessageContainingAll("on 5 levels", "has 4");
          assertThat(Stencil.within(soil.domain()).sum(both).run()).isEqualTo(7 * 5 * 4);
          assertThat(Stencil.sum((i, j, k) -> 1 + soil.get(i, j, 3 - k)).run())
              .isEqualTo(7 * 5 * 4);
        });
  }

  @Test
  void outputsOfOtherLevelsOrOtherOwnersAreRefused() {
    onGrid(
        2,
        Grid.of(7, 5, 6).ranks(1, 1, 2),
        grid -> {
          DoubleField soil = grid.field("soil").levels(4).doubles();
          DoubleField air = grid.doubles("air");
          Stencil.Body both =
              (i, j, k) -> {
                soil.set(i, j, k, 1);
                air.set(i, j, k, 2);
              };
          assertThatThrownBy(() -> Stencil.of(both).run())
              .hasMessageContainingAll("soil", "other points along z");
          assertThatThrownBy(() -> Stencil.within(Box.of(7, 5, 4)).of(both).run())
              .hasMessageContainingAll("soil", "other points along z");
          assertThatThrownBy(
                  () -> Stencil.of((i, j, k) -> soil.set(i, j, k, air.get(i, j, k))).run())
              .hasMessageContaining("ranks(0, 0, 1)");
        });
  }
}
