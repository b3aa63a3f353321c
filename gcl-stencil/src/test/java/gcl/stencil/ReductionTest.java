package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Box;
import gcl.grid.ByteField;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReductionTest {
  private static final GridSpec GRID = Grid.of(37, 5, 3);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void aMaskedSumOfWildlyDifferentTermsIsRoundedOnce(int ranks) {
    Stencil.Expression term = (i, j, k) -> Math.scalb(code(i, j, k), 7 * (i * j % 29) - 100);
    BigDecimal[] exact = {BigDecimal.ZERO};
    Box.of(37, 5, 3)
        .forEach(
            (i, j, k) -> {
              if ((i + k) % 3 != 0) {
                exact[0] = exact[0].add(new BigDecimal(term.at(i, j, k)));
              }
            });
    onGrid(
        ranks,
        GRID,
        grid -> {
          DoubleField h = grid.doubles("h");
          ByteField wet = grid.field("wet").bytes();
          grid.owned()
              .forEach(
                  (i, j, k) -> {
                    h.set(i, j, k, term.at(i, j, k));
                    wet.set(i, j, k, (byte) ((i + k) % 3));
                  });
          for (StencilSpec spec : List.of(ForcedPaths.vectors(512), ForcedPaths.threads(3))) {
            StencilReduction volume =
                spec.sum((i, j, k) -> wet.get(i, j, k) != 0 ? h.get(i, j, k) : 0);
            assertThat(volume.run()).isEqualTo(exact[0].doubleValue());
            assertThat(volume.run()).as("a second run").isEqualTo(exact[0].doubleValue());
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "NaN, 1, NaN, NaN, NaN",
    "Infinity, 1, Infinity, 1, Infinity",
    "Infinity, -Infinity, NaN, -Infinity, Infinity",
    "-0.0, 0.0, 0.0, -0.0, 0.0",
    "0.0, -0.0, 0.0, -0.0, 0.0",
    "-0.0, -0.0, -0.0, -0.0, -0.0"
  })
  void specialValuesInOneCellAndInAllOthers(
      double one, double others, Double sum, Double min, Double max) {
    onGrid(
        3,
        GRID,
        grid -> {
          DoubleField u = grid.doubles("u");
          u.owned()
              .forEach((i, j, k) -> u.set(i, j, k, i == 17 && j == 2 && k == 1 ? one : others));
          StencilSpec spec = ForcedPaths.vectors(256);
          assertThat(
                  List.of(spec.sum(u::get).run(), spec.min(u::get).run(), spec.max(u::get).run()))
              .containsExactly(sum, min, max);
        });
  }

  @Test
  void noPointsGiveTheNeutralElements() {
    onGrid(
        2,
        GRID,
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          StencilSpec nowhere = Stencil.within(new Box(3, 3, 0, 5, 0, 3));
          assertThat(
                  List.of(
                      nowhere.sum(u::get).run(),
                      nowhere.min(u::get).run(),
                      nowhere.max(u::get).run()))
              .containsExactly(0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
        });
  }

  @Test
  void itCoversThePointsThatAllItsFieldsHave() {
    onGrid(
        2,
        GRID.ranks(1, 1, 2),
        grid -> {
          DoubleField cells = grid.doubles("cells");
          DoubleField faces = grid.field("faces").staggered(Z).doubles();
          DoubleField area = grid.field("area").axes(X, Y).doubles();
          assertThat(Stencil.sum((i, j, k) -> 1 + faces.get(i, j, k)).run()).isEqualTo(37 * 5 * 4);
          assertThat(Stencil.sum((i, j, k) -> 1 + faces.get(i, j, k) + cells.get(i, j, k)).run())
              .isEqualTo(37 * 5 * 3);
          assertThat(Stencil.sum((i, j, k) -> 1 + area.get(i, j) + cells.get(i, j, k)).run())
              .isEqualTo(37 * 5 * 3);
          assertThat(Stencil.sum((i, j, _) -> 1 + area.get(i, j)).run())
              .as("copies count once")
              .isEqualTo(37 * 5);
        });
  }
}
