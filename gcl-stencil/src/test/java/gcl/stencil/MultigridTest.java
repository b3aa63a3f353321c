package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.assertSame;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;

import gcl.geometry.Box;
import gcl.global.Grids;
import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.halo.HaloExchange;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stencils whose fields lie on two levels of a hierarchy. */
class MultigridTest {
  private static final GridSpec FINE = Grid.of(38, 10, 6).periodic(X, Y, Z).halo(1);

  private static double image(Box domain, int i, int j, int k) {
    return code(
        Math.floorMod(i, domain.x1()),
        Math.floorMod(j, domain.y1()),
        Math.floorMod(k, domain.z1()));
  }

  private static double restricted(Stencil.Expression fine, int i, int j, int k) {
    double sum = 0;
    for (int c = -1; c <= 1; c++) {
      for (int b = -1; b <= 1; b++) {
        for (int a = -1; a <= 1; a++) {
          sum +=
              fine.at(2 * i + 1 + a, 2 * j + 1 + b, 2 * k + 1 + c) / (1 << (a * a + b * b + c * c));
        }
      }
    }
    return sum;
  }

  private static double prolonged(Stencil.Expression coarse, int i, int j, int k) {
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
      sum +=
          coarse.at(
              (i - (corner & 1)) >> 1, (j - (corner >> 1 & 1)) >> 1, (k - (corner >> 2)) >> 1);
    }
    return sum / 8;
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "1, 512", "2, 256", "3, 128", "4, 0", "5, 256"})
  void restrictionAndProlongation(int ranks, int bits) {
    onGrid(
        ranks,
        FINE,
        fine -> {
          try (Grid coarse = Grids.halved(fine).open(fine.communicator())) {
            DoubleField u = coded(fine.doubles("u"));
            DoubleField r = coarse.doubles("r");
            ForcedPaths.vectors(bits)
                .of((i, j, k) -> r.set(i, j, k, restricted(u::get, i, j, k)))
                .run();
            assertOwned(
                r, (i, j, k) -> restricted((a, b, c) -> image(u.domain(), a, b, c), i, j, k));

            coded(r);
            ForcedPaths.vectors(bits)
                .of((i, j, k) -> u.set(i, j, k, u.get(i, j, k) + prolonged(r::get, i, j, k)))
                .run();
            assertOwned(
                u,
                (i, j, k) ->
                    code(i, j, k) + prolonged((a, b, c) -> image(r.domain(), a, b, c), i, j, k));
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aCycleWithWallsAndOneHalvedAxisRunsAsASequence(int ranks) {
    onGrid(
        ranks,
        Grid.of(22, 5).halo(1).ranks(0, 1),
        fine -> {
          try (Grid coarse = Grids.halved(fine, X).open(fine.communicator())) {
            List<DoubleField> results = new ArrayList<>();
            for (boolean compiled : new boolean[] {true, false}) {
              DoubleField u = coded(fine.field("u").boundary(Boundary.odd()).doubles());
              DoubleField r = coded(coarse.field("r").boundary(Boundary.even()).doubles());
              Stencil.Body down =
                  (i, j, _) -> r.set(i, j, u.get(2 * i, j) + u.get(2 * i + 2, j - 1));
              Stencil.Body up =
                  (i, j, _) -> u.set(i, j, r.get((i - 1) >> 1, j + 1) - r.get(i >> 1, j));
              if (compiled) {
                Sequence.of(ForcedPaths.tiled(1).of(down), Stencil.of(up)).repeat(3);
              }
              for (int step = 0; step < 3 && !compiled; step++) {
                HaloExchange.plan(u).exchange();
                r.owned().forEach(down::at);
                HaloExchange.plan(r).exchange();
                u.owned().forEach(up::at);
              }
              results.add(u);
            }
            assertSame(results.getFirst(), results.getLast(), fine.owned());
          }
        });
  }
}
