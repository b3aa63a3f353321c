package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.stencil.internal.cpu.Thresholds;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens along a row and at its ends, in cases that random bodies seldom reach. */
class RowTest {
  /**
   * The small body has a tail, and the large one is cut into loops, with buffers for 2048 cells.
   */
  @ParameterizedTest
  @ValueSource(ints = {8, 9, 23, 2047, 2049, 4095, 4099})
  void aRowOfAnyLengthWithLoadsThatOneVectorLeavesToTheNext(int length) {
    onGrid(
        1,
        Grid.of(length, 2).periodic(X).halo(8),
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          DoubleField v = grid.doubles("v");
          for (int bits : new int[] {128, 256, 512}) {
            for (int terms : new int[] {5, 90}) {
              Stencil.Expression sum =
                  (i, j, _) -> {
                    double x = 0;
                    for (int n = 0; n < terms; n++) {
                      x = 0.3 * x + u.get(i + 4 * n % 17 - 8, j);
                    }
                    return x;
                  };
              coded(v);
              ForcedPaths.vectors(bits).of((i, j, k) -> v.set(i, j, sum.at(i, j, k))).run();
              assertOwned(v, sum);
            }
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"1, 1, true", "1, 2, false", "2, 1, false", "2, 2, true", "3, 1, true"})
  void aPassWrapsPeriodicRowsAsAnExchangeDoes(int ranks, int threads, boolean periodicInY) {
    GridSpec spec = Grid.of(7, 29, 71).periodic(X, Z).halo(2).ranks(1, 1, 0);
    var tiled =
        new Thresholds(OptionalInt.of(0), false, OptionalInt.of(threads), 1, 0, 20_000, 0, 0);
    onGrid(
        ranks,
        periodicInY ? spec.periodic(Y) : spec,
        grid -> {
          DoubleField[] results = new DoubleField[2];
          for (int n = 0; n < results.length; n++) {
            DoubleField u = grid.doubles("u" + n);
            DoubleField next = grid.doubles("next" + n);
            grid.owned().forEach((i, j, k) -> u.set(i, j, k, code(i, j, k)));
            Stencil step =
                ForcedPaths.spec(tiled)
                    .of(
                        (i, j, k) ->
                            next.set(
                                i,
                                j,
                                k,
                                0.5 * u.get(i - 2, j + 1, k)
                                    + 0.3 * u.get(i + 1, j, k - 1)
                                    + 0.2 * u.get(i, j - 1, k + 1)));
            if (n == 0) {
              Sequence sequence = Sequence.of(step).thenSwap(u, next);
              assertThat(sequence.describe()).contains("counting repeats: 5");
              sequence.repeat(11);
            } else {
              for (int time = 0; time < 11; time++) {
                step.run();
                u.swap(next);
              }
            }
            results[n] = u;
          }
          Cells.assertSame(results[0], results[1], grid.owned());
        });
  }

  @Test
  void aPassSetsThePointsOnTheWallsOfARowBeforeTheyAreRead() {
    onGrid(
        1,
        Grid.of(9, 7, 5).halo(1),
        grid -> {
          DoubleField faces =
              grid.field("faces").staggered(X).boundary(X, Boundary.odd()).doubles();
          DoubleField flux = grid.doubles("flux");
          StencilSpec tiled = ForcedPaths.tiled(1 << 20);
          Sequence sequence =
              Sequence.of(
                  tiled.of((i, j, k) -> faces.set(i, j, k, 1)),
                  tiled.of(
                      (i, j, k) -> flux.set(i, j, k, faces.get(i + 1, j, k) - faces.get(i, j, k))));
          assertThat(sequence.describe()).doesNotContain("counting repeats: 1\n");
          sequence.run();
          assertOwned(flux, (i, _, _) -> i == 0 ? 1 : i == 8 ? -1 : 0);
        });
  }
}
