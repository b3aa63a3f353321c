package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepTest {
  private static final int LEVELS = 11;
  private static final GridSpec COLUMNS = Grid.of(37, 5, LEVELS).ranks(0, 0, 1);

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 128", "3, 256", "4, 512"})
  void thomasAlgorithmSolvesEachColumn(int ranks, int bits) {
    onGrid(
        ranks,
        COLUMNS,
        grid -> {
          DoubleField c = grid.doubles("c");
          DoubleField x = coded(grid.doubles("x"));
          Stencil eliminate =
              ForcedPaths.vectors(bits)
                  .up(Z)
                  .of(
                      (i, j, k) -> {
                        double pivot = k == 0 ? 4 : 4 + c.get(i, j, k - 1);
                        c.set(i, j, k, -1 / pivot);
                        x.set(
                            i, j, k, (x.get(i, j, k) + (k == 0 ? 0 : x.get(i, j, k - 1))) / pivot);
                      });
          Stencil substitute =
              ForcedPaths.vectors(bits)
                  .down(Z)
                  .within(Box.of(37, 5, LEVELS - 1))
                  .of(
                      (i, j, k) ->
                          x.set(i, j, k, x.get(i, j, k) - c.get(i, j, k) * x.get(i, j, k + 1)));
          Sequence.of(eliminate, substitute).run();
          grid.owned()
              .forEach(
                  (i, j, k) -> {
                    double below = k == 0 ? 0 : x.get(i, j, k - 1);
                    double above = k == LEVELS - 1 ? 0 : x.get(i, j, k + 1);
                    assertThat(4 * x.get(i, j, k) - below - above)
                        .isCloseTo(code(i, j, k), within(1e-14));
                  });
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aSweepWhoseOnlyOutputIsASurfaceAddsUpEachColumn(int cores) {
    onGrid(
        2,
        COLUMNS,
        grid -> {
          DoubleField dz = coded(grid.doubles("dz"));
          DoubleField depth = grid.field("depth").axes(X, Y).doubles();
          ForcedPaths.threads(cores)
              .down(Z)
              .of((i, j, k) -> depth.set(i, j, depth.get(i, j) + dz.get(i, j, k)))
              .run();
          assertOwned(
              depth,
              (i, j, _) -> {
                double sum = 0;
                for (int k = LEVELS - 1; k >= 0; k--) {
                  sum += code(i, j, k);
                }
                return sum;
              });
        });
  }

  @Test
  void aSweepAlongTheRowsSeesWhatItHasJustWritten() {
    onGrid(
        2,
        Grid.of(37, 5).ranks(1, 2),
        grid -> {
          DoubleField count = grid.doubles("count");
          ForcedPaths.vectors(512)
              .up(X)
              .of((i, j, _) -> count.set(i, j, count.get(Math.max(i - 1, 0), j) + j))
              .run();
          assertOwned(count, (i, j, _) -> (i + 1) * j);
        });
  }

  @Test
  void theAxisMustNotBeSplit() {
    onGrid(
        2,
        Grid.of(7, 5, 4).ranks(1, 1, 2),
        grid -> {
          DoubleField u = grid.doubles("u");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Stencil.up(Z).of((i, j, k) -> u.set(i, j, k, 1)))
              .withMessageContainingAll("split", "ranks");
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 256})
  void aSweepMayReadAFixedLevelAfterItHasWrittenItsOwn(int bits) {
    onGrid(
        1,
        COLUMNS,
        grid -> {
          DoubleField x = grid.doubles("x");
          DoubleField level = grid.doubles("level");
          DoubleField mirror = grid.doubles("mirror");
          ForcedPaths.vectors(bits)
              .up(Z)
              .of(
                  (i, j, k) -> {
                    x.set(i, j, k, code(i, j, k));
                    level.set(i, j, k, x.get(i, j, 3));
                    mirror.set(i, j, k, x.get(i, j, LEVELS - 1 - k));
                  })
              .run();
          assertOwned(level, (i, j, k) -> k < 3 ? 0 : code(i, j, 3));
          assertOwned(mirror, (i, j, k) -> k < LEVELS / 2 ? 0 : code(i, j, LEVELS - 1 - k));
        });
  }
}
