package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.assertSame;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.global.Global;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.halo.HaloExchange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bodies that the library has to cut into several loops. */
class LargeBodyTest {
  private static final GridSpec GRID = Grid.of(19, 4, 3).periodic(X, Y, Z).halo(1);

  /** A lattice-Boltzmann step that pulls and collides, on one field for each of 27 directions. */
  private record Lattice(List<DoubleField> from, List<DoubleField> to, double omega) {
    static final int Q = 27;
    static final double[] WEIGHTS = {8.0 / 27, 2.0 / 27, 1.0 / 54, 1.0 / 216};

    record Velocity(int x, int y, int z) {
      static Velocity of(int q) {
        return new Velocity(q % 3 - 1, q / 3 % 3 - 1, q / 9 - 1);
      }
    }

    static List<DoubleField> populations(Grid grid) {
      List<DoubleField> fields = new ArrayList<>();
      for (int q = 0; q < Q; q++) {
        DoubleField field = grid.doubles("f" + q);
        int level = 10 * q;
        field.owned().forEach((i, j, k) -> field.set(i, j, k, 2 + code(i, j, k + level)));
        fields.add(field);
      }
      return fields;
    }

    void step(int i, int j, int k) {
      double[] f = new double[Q];
      double rho = 0;
      double[] u = new double[3];
      for (int q = 0; q < from.size(); q++) {
        Velocity c = Velocity.of(q);
        f[q] = from.get(q).get(i - c.x(), j - c.y(), k - c.z());
        rho += f[q];
        u[0] += c.x() * f[q];
        u[1] += c.y() * f[q];
        u[2] += c.z() * f[q];
      }
      double square = (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]) / (rho * rho);
      int q = 0;
      for (DoubleField target : to) {
        Velocity c = Velocity.of(q);
        double along = (c.x() * u[0] + c.y() * u[1] + c.z() * u[2]) / rho;
        double weight = WEIGHTS[Math.abs(c.x()) + Math.abs(c.y()) + Math.abs(c.z())];
        double equilibrium = weight * rho * (1 + 3 * along + 4.5 * along * along - 1.5 * square);
        target.set(i, j, k, f[q] + omega * (equilibrium - f[q]));
        q++;
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 512", "2, 256", "3, 0"})
  void d3q27(int ranks, int bits) {
    onGrid(
        ranks,
        GRID,
        grid -> {
          Lattice compiled = new Lattice(Lattice.populations(grid), Lattice.populations(grid), 1.7);
          Lattice plain = new Lattice(Lattice.populations(grid), Lattice.populations(grid), 1.7);
          Sequence step = Sequence.of(ForcedPaths.vectors(bits).of(compiled::step));
          for (int q = 0; q < Lattice.Q; q++) {
            step = step.thenSwap(compiled.from().get(q), compiled.to().get(q));
          }
          step.repeat(3);
          HaloExchange halo = HaloExchange.plan(plain.from().toArray(GridField[]::new));
          for (int n = 0; n < 3; n++) {
            halo.exchange();
            grid.owned().forEach(plain::step);
            IntStream.range(0, Lattice.Q).forEach(q -> plain.from().get(q).swap(plain.to().get(q)));
          }
          for (int q = 0; q < Lattice.Q; q++) {
            assertSame(compiled.from().get(q), plain.from().get(q), grid.owned());
          }
        });
  }

  /** Some 18,000 operations in one chain, and 300 values that all live until its end. */
  private static double churn(double start) {
    double[] kept = new double[300];
    double x = start;
    for (int n = 0; n < kept.length; n++) {
      for (int round = 0; round < 19; round++) {
        x = x * (1 - x) * 3.9;
      }
      kept[n] = x;
    }
    for (double value : kept) {
      x = x * 0.99 + value;
    }
    return x;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 256})
  void aBodyNearTheLimit(int bits) {
    onGrid(
        1,
        Grid.of(19, 2),
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          ForcedPaths.vectors(bits)
              .of((i, j, _) -> u.set(i, j, churn(Math.abs(u.get(i, j)))))
              .run();
          assertOwned(u, (i, j, k) -> churn(Math.abs(code(i, j, k))));
        });
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "512, 1", "0, 3"})
  void rowsThatAreLongerThanTheBuffersBetweenABodysParts(int bits, int cores) {
    onGrid(
        1,
        Grid.of(2503),
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          DoubleField v = grid.doubles("v");
          StencilSpec spec = cores == 1 ? ForcedPaths.vectors(bits) : ForcedPaths.threads(cores);
          Stencil.Expression value =
              (i, _, _) -> 2 * Math.exp(u.get(i) * u.get(i) + i / 1e3) + u.get(i);
          spec.of((i, j, k) -> v.set(i, value.at(i, j, k))).run();
          assertOwned(v, value);
          assertThat(spec.sum(value).run()).isEqualTo(Global.sum(v));
        });
  }
}
