package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import gcl.geometry.Halo;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each run reads the solver's numbers, tables and references anew. */
class ChangingValuesTest {
  private static final GridSpec GRID = Grid.of(19, 5, 3).periodic(X).halo(Halo.of(2, 0, 0));
  private static double staticFactor;

  /** What a solver keeps in its fields. */
  private static final class Solver {
    double dt;
    int offset;
    int terms;
    boolean negate;
    double[] dz = {1, 2, 3};
    DoubleField source;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 256})
  void numbersAndTablesNeedNoNewVersion(int bits) {
    onGrid(
        2,
        GRID,
        grid -> {
          Solver solver = new Solver();
          double[][] area = new double[5][19];
          List<Double> weights = new ArrayList<>(List.of(0.0));
          DoubleField u = coded(grid.doubles("u"));
          DoubleField v = grid.doubles("v");
          Stencil.Expression value =
              (i, j, k) ->
                  u.get(i, j, k) * solver.dt / solver.dz[k]
                      + area[j][i] * weights.get(0)
                      + solver.offset
                      + (solver.dt > 100 ? 1 : 0);
          Stencil stencil =
              ForcedPaths.vectors(bits).of((i, j, k) -> v.set(i, j, k, value.at(i, j, k)));
          for (int step = 1; step <= 300; step++) { // more than a stencil may have versions
            solver.dt = step;
            solver.offset = -step;
            solver.dz = new double[] {step, 0.5, 1.0 / step};
            area[step % 5] = new double[19];
            area[step % 5][step % 19] = step;
            weights.set(0, 0.1 * step);
            stencil.run();
            assertOwned(v, value);
          }
        });
  }

  @Test
  void aStaticVariableIsReadAnew() {
    onGrid(
        1,
        GRID,
        grid -> {
          DoubleField v = grid.doubles("v");
          Stencil stencil = Stencil.of((i, j, k) -> v.set(i, j, k, staticFactor * i));
          for (double factor : new double[] {2, -3}) {
            staticFactor = factor;
            stencil.run();
            assertOwned(v, (i, _, _) -> factor * i);
          }
        });
  }

  @Test
  void offsetsBoundsTestsAndFieldsMayChangeToo() {
    onGrid(
        3,
        GRID,
        grid -> {
          List<DoubleField> sources =
              List.of(grid.doubles("a"), grid.field("b").axes(Z, Y, X).doubles());
          DoubleField v = grid.doubles("v");
          Solver solver = new Solver();
          solver.source = sources.getFirst();
          Stencil stencil =
              Stencil.of(
                  (i, j, k) -> {
                    double sum = 0;
                    for (int n = 0; n < solver.terms; n++) {
                      sum += solver.source.get(i + solver.offset, j, k);
                    }
                    v.set(i, j, k, solver.negate ? -sum : sum);
                  });
          for (int step = 0; step < 24; step++) {
            sources.forEach(
                field -> field.allocated().forEach((i, j, k) -> field.set(i, j, k, Double.NaN)));
            solver.source = coded(sources.get(step / 4 % 2));
            solver.offset = 2 * (step % 3) - 2;
            solver.terms = 1 + step / 2 % 2;
            solver.negate = step % 4 == 3;
            stencil.run();
            int factor = solver.negate ? -solver.terms : solver.terms;
            assertOwned(v, (i, j, k) -> factor * code(Math.floorMod(i + solver.offset, 19), j, k));
          }
        });
  }

  @Test
  void oneRankAloneMayChangeItsVersionOrDoNothingIfTheGhostsStayTheSame() {
    onGrid(
        3,
        GRID,
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          DoubleField v = grid.doubles("v");
          Solver solver = new Solver();
          Stencil shift =
              Stencil.of(
                  (i, j, k) -> v.set(i, j, k, (solver.negate ? -1 : 1) * u.get(i + 1, j, k)));
          Stencil clear =
              Stencil.of(
                  (i, j, k) -> {
                    if (solver.terms > 0) {
                      v.set(i, j, k, 0);
                    }
                  });
          Sequence both = Sequence.of(shift, clear);
          int rank = grid.communicator().rank();
          for (int step = 0; step < 6; step++) {
            solver.negate = step % 3 == rank;
            solver.terms = step / 2 == rank ? 1 : 0;
            both.repeat(2);
            assertOwned(
                v,
                (i, j, k) ->
                    solver.terms > 0 ? 0 : (solver.negate ? -1 : 1) * code((i + 1) % 19, j, k));
          }
        });
  }

  @Test
  void twoReferencesMayComeToNameOneField() {
    onGrid(
        1,
        GRID,
        grid -> {
          DoubleField v = coded(grid.doubles("v"));
          Solver solver = new Solver();
          solver.source = coded(grid.doubles("u"));
          Stencil stencil =
              Stencil.of(
                  (i, j, k) -> {
                    v.set(i, j, k, 5);
                    v.set(i, j, k, solver.source.get(i, j, k) + 1);
                  });
          stencil.run();
          assertOwned(v, (i, j, k) -> code(i, j, k) + 1);
          solver.source = v;
          stencil.run();
          assertOwned(v, (_, _, _) -> 6);
        });
  }

  @Test
  void aChangeThatBreaksARuleIsRefusedByTheRunAndCanBeUndone() {
    onGrid(
        1,
        GRID,
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          DoubleField v = grid.doubles("v");
          Solver solver = new Solver();
          Stencil stencil =
              Stencil.of(
                  (i, j, k) -> v.set(i, j, k, u.get(i + solver.offset, j, k) * solver.dz[k]));
          solver.offset = 3;
          assertThatRuntimeException().isThrownBy(stencil::run).withMessageContaining("halo");
          solver.offset = 0;
          assertOwned(v, (_, _, _) -> 0);
          solver.dz = new double[] {1, 1, 1};
          stencil.run();
          assertOwned(v, Cells::code);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 256})
  void aTableThatBecomesTooShortThrows(int bits) {
    onGrid(
        1,
        GRID,
        grid -> {
          DoubleField v = grid.doubles("v");
          Solver solver = new Solver();
          solver.dz = new double[19];
          double[][] area = new double[5][19];
          Stencil stencil =
              ForcedPaths.vectors(bits).of((i, j, k) -> v.set(i, j, k, area[j][i] + solver.dz[i]));
          stencil.run();
          solver.dz = new double[18];
          assertThatRuntimeException()
              .isThrownBy(stencil::run)
              .withMessageContaining("a table of 18 values");
          solver.dz = new double[19];
          area[3] = new double[18];
          assertThatIndexOutOfBoundsException().isThrownBy(stencil::run);
        });
  }

  @Test
  void aSwapThatPutsAnOutputInATablesMemoryIsRefused() {
    onGrid(
        1,
        GRID,
        grid -> {
          int length = (int) grid.field("u").layout().length();
          double[] table = new double[length];
          DoubleField u = grid.field("u").in(table).doubles();
          DoubleField v = grid.field("v").in(new double[length]).doubles();
          Stencil stencil = Stencil.of((i, j, k) -> v.set(i, j, k, table[i]));
          stencil.run();
          u.swap(v);
          assertThatRuntimeException().isThrownBy(stencil::run).withMessageContaining("memory");
        });
  }

  @Test
  void theVersionsOfAStencilAreLimited() {
    onGrid(
        1,
        Grid.of(3),
        grid -> {
          Solver solver = new Solver();
          solver.source = grid.doubles("first");
          Stencil stencil = Stencil.of((i, _, _) -> solver.source.set(i, 1));
          for (int version = 2; version <= 256; version++) {
            solver.source = grid.doubles("f" + version);
            stencil.run();
          }
          solver.source = grid.doubles("last");
          assertThatRuntimeException().isThrownBy(stencil::run).withMessageContaining("256");
        });
  }
}
