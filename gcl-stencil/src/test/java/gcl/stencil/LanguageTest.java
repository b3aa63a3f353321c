package gcl.stencil;

import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import gcl.World;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import java.io.Serializable;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a body may use that the random bodies do not. */
class LanguageTest {
  private final World world = World.join();
  private final Grid grid = Grid.of(37, 5, 3).open(world.communicator());
  private final DoubleField u = coded(grid.doubles("u"));
  private final DoubleField v = grid.doubles("v");

  @AfterEach
  void close() {
    grid.close();
    world.close();
  }

  private void assertCompiles(Stencil.Expression value) {
    for (int bits : new int[] {0, 256}) {
      coded(v);
      ForcedPaths.vectors(bits).of((i, j, k) -> v.set(i, j, k, value.at(i, j, k))).run();
      assertOwned(v, value);
    }
  }

  private interface Limiter extends Serializable {
    double of(double slope);

    default double twice(double slope) {
      return of(of(slope));
    }
  }

  private record Scaled(double factor) implements Limiter {
    @Override
    public double of(double slope) {
      return factor * slope;
    }
  }

  private enum Scheme {
    UPWIND,
    CENTRED
  }

  private static class Base {
    double flux(double x) {
      return x + 1;
    }
  }

  private static final class Derived extends Base {
    @Override
    double flux(double x) {
      return 3 * super.flux(x);
    }
  }

  @Test
  void lambdasMethodReferencesAndRecordsThatItWasHanded() {
    double bound = code(1, 2, 3);
    for (Limiter limiter :
        List.<Limiter>of(x -> Math.min(x, bound), Math::abs, new Scaled(3), new Derived()::flux)) {
      assertCompiles((i, j, k) -> limiter.twice(u.get(i, j, k)));
    }
  }

  @Test
  void aLambdaThatItMakes() {
    assertCompiles(
        (i, j, k) -> {
          double own = u.get(i, j, k);
          DoubleUnaryOperator times = x -> x * own;
          return times.applyAsDouble(times.applyAsDouble(j));
        });
  }

  @Test
  void virtualCallsEnumsAndPatterns() {
    Base base = new Derived();
    Limiter limiter = new Scaled(5);
    for (Scheme scheme : Scheme.values()) {
      assertCompiles(
          (i, j, k) ->
              switch (scheme) {
                case UPWIND -> base.flux(u.get(i, j, k));
                case CENTRED -> limiter instanceof Scaled(double factor) ? factor * i : 0;
              });
    }
  }

  @Test
  void aSwitchOnAStringThatChanges() {
    String[] scheme = {"upwind"};
    Stencil.Expression value =
        (i, j, k) ->
            switch (scheme[0]) {
              case "upwind" -> u.get(i, j, k);
              case "none" -> 0;
              default -> i;
            };
    Stencil stencil = Stencil.of((i, j, k) -> v.set(i, j, k, value.at(i, j, k)));
    for (String name : List.of("upwind", "none", "other")) {
      scheme[0] = name;
      stencil.run();
      assertOwned(v, value);
    }
  }

  @Test
  void boxedNumbersAndLists() {
    List<Double> weights = List.of(0.5, 0.25, 3.0);
    Integer count = 2;
    assertCompiles(
        (i, j, k) -> {
          Double sum = u.get(i, j, k);
          for (double weight : weights) {
            sum = sum * weight + count;
          }
          return sum;
        });
  }

  private static double power(double x, int n) {
    return n == 0 ? 1 : x * power(x, n - 1);
  }

  @Test
  void recursionAndNestedLoopsThatEndOfThemselves() {
    assertCompiles(
        (i, j, k) -> {
          double[][] matrix = new double[2][3];
          double x = power(u.get(i, j, k), 3);
          rows:
          for (double[] row : matrix) {
            int n = 0;
            do {
              row[n] = x;
              x += 0.2;
              if (x > 0.7) {
                break rows;
              }
            } while (++n < row.length);
          }
          return x + matrix[0][2] + matrix[1][1];
        });
  }

  @Test
  void tablesOfBooleansCharsAndShorts() {
    boolean[] wet = {true, false, true};
    char[] kind = {'a', 'b', Character.MAX_VALUE, 'd', 'e'};
    short[] height = new short[37];
    IntStream.range(0, 37).forEach(i -> height[i] = (short) (2000 * i));
    assertCompiles((i, j, k) -> wet[k] ? kind[j] : height[i]);
  }

  @Test
  void aFieldsOwnBounds() {
    assertCompiles((i, j, k) -> k == u.domain().z1() - 1 ? 0 : u.get(i, j, k + 1));
  }

  @Test
  void aBodyMayBeAnObjectOfAClass() {
    record Twice(DoubleField from, DoubleField to) implements Stencil.Body {
      @Override
      public void at(int i, int j, int k) {
        to.set(i, j, k, 2 * from.get(i, j, k));
      }
    }
    Stencil.of(new Twice(u, v)).run();
    assertOwned(v, (i, j, k) -> 2 * code(i, j, k));
  }

  @Test
  void aDivisionByZeroThrowsAsInTheLoopUnlessItIsGuarded() {
    assertCompiles((i, j, k) -> j == 2 ? u.get(i, j, k) : i % (j - 2));
    Stencil unguarded = ForcedPaths.threads(3).of((i, j, k) -> v.set(i, j, k, i % (j - 2)));
    assertThatExceptionOfType(ArithmeticException.class).isThrownBy(unguarded::run);
  }

  @Test
  void manyTestsOfTheIndices() {
    assertCompiles(
        (i, j, k) -> {
          double sum = 0;
          for (int n = 0; n < 6; n++) {
            sum += (i > 5 * n ? u.get(i - 1, j, k) : n) * (j == n ? 2 : 3) + (k < n ? 1 : 0);
          }
          return sum;
        });
  }

  @Test
  void theNarrowValuesOfAWrapper() {
    Integer large = 70_000;
    assertCompiles((_, _, _) -> large.byteValue() + 1e3 * large.shortValue());
  }

  @Test
  void testsThatAreWorkedOutLongBeforeTheyAreCombined() {
    assertCompiles(
        (i, j, k) -> {
          int count = 27;
          boolean[] above = new boolean[count];
          boolean[] below = new boolean[count];
          for (int q = 0; q < count; q++) {
            above[q] = u.get(i, j, k) > q / 30.0;
          }
          for (int q = 0; q < count; q++) {
            below[q] = u.get(i, j, k) < q / 29.0;
          }
          for (int q = 0; q < count; q++) {
            if (above[q] && below[q]) {
              return q;
            }
          }
          return -1;
        });
  }

  @Test
  @Tag("long")
  void aStarOfRadiusFourThatIsClampedAtAllWalls() {
    try (Grid cube = Grid.of(11, 10, 9).open(world.communicator())) {
      DoubleField from = coded(cube.doubles("from"));
      DoubleField to = cube.doubles("to");
      Stencil.Expression star =
          (i, j, k) -> {
            double sum = 0;
            for (int d = -4; d <= 4; d++) {
              sum +=
                  from.get(Math.clamp(i + d, 0, 10), j, k)
                      + from.get(i, Math.clamp(j + d, 0, 9), k)
                      + from.get(i, j, Math.clamp(k + d, 0, 8));
            }
            return sum;
          };
      Stencil.of((i, j, k) -> to.set(i, j, k, star.at(i, j, k))).run();
      assertOwned(to, star);
    }
  }

  @Test
  void testsThatAreCombinedInSeveralWays() {
    assertCompiles(
        (i, j, k) -> {
          int count = 18;
          boolean[] above = new boolean[count];
          boolean[] below = new boolean[count];
          for (int q = 0; q < count; q++) {
            above[q] = u.get(i, j, k) > q / 30.0;
            below[q] = u.get(i, j, k) < q / 29.0;
          }
          boolean anyAbove = false;
          boolean anyBelow = false;
          boolean both = false;
          for (boolean one : above) {
            anyAbove = anyAbove || one;
          }
          for (boolean one : below) {
            anyBelow = anyBelow || one;
          }
          for (int q = 0; q < count; q++) {
            both = both || (above[q] && below[q]);
          }
          return (anyAbove ? 1 : 0) + (anyBelow ? 2 : 0) + (both ? 4 : 0);
        });
  }

  @Test
  void aLoopWithAsManyExitsAsTheLimitAllows() {
    Stencil.Expression steps =
        (i, j, k) -> {
          double x = u.get(i, j, k);
          int n = 0;
          for (; n < 500 && x < 0.9; n++) {
            x += 0.003;
          }
          return n;
        };
    Stencil.of((i, j, k) -> v.set(i, j, k, steps.at(i, j, k))).run();
    assertOwned(v, steps);
  }
}
