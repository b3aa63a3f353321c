package gcl.programs.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.fail;

import gcl.geometry.Box;
import gcl.grid.Boundary;
import gcl.grid.ByteField;
import gcl.grid.DeviceMode;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.IntField;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import gcl.stencil.Cells;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;
import gcl.stencil.StencilReduction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * What stencils do only on a device. {@link DeviceStencilPropertyTest} has what they do anywhere.
 */
@Tag("long")
class DeviceStencilTest {
  @ParameterizedTest
  @EnumSource
  void whatThrowsOnTheHostThrowsOnADeviceAndLeavesItUsable(Backend backend) {
    backend.onGrid(
        1,
        Grid.of(7, 5),
        grid -> {
          IntField n = grid.field("n").ints();
          DoubleField u = grid.doubles("u");
          double[][] table = new double[5][7];
          Stencil all =
              Stencil.of(
                  (i, j, _) ->
                      u.set(
                          i,
                          j,
                          table[j][i]
                              + (j == 4 ? 0 : 10 / (n.get(i, j) + 1))
                              + Math.clamp(5.0, n.get(i, j), 9)));
          n.set(3, 4, -1);
          all.run();

          n.set(3, 2, -1);
          assertThatExceptionOfType(ArithmeticException.class)
              .isThrownBy(all::run)
              .withMessageContainingAll(
                  "DeviceStencilTest.java:", "divides a whole number by zero");
          n.set(3, 2, 10);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> all.run(grid.owned()))
              .withMessageContaining("Math.clamp");
          n.set(3, 2, 1);
          for (double[] row : new double[][] {new double[6], null}) {
            table[1] = row;
            assertThatExceptionOfType(IndexOutOfBoundsException.class)
                .isThrownBy(all::run)
                .withMessageContaining("reads outside a table");
          }
          table[1] =
              new double[] {
                0, 0, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                0, 0, 0, 0, 0
              };
          all.run();
          assertThat(u.get(6, 1)).isEqualTo(15.5);
          assertThat(u.get(3, 2)).isEqualTo(10);
          assertThatExceptionOfType(ArithmeticException.class)
              .isThrownBy(Stencil.sum((i, j, _) -> Math.floorMod(i, n.get(i, j)))::run);

          Sequence both =
              Sequence.of(
                  Stencil.of((i, j, _) -> u.set(i, j, i % n.get(i, j))),
                  Stencil.of((i, j, _) -> u.set(i, j, j % n.get(i, j))));
          assertThatExceptionOfType(ArithmeticException.class).isThrownBy(both::run);
          n.owned().forEach((i, j, _) -> n.set(i, j, 3));
          both.run();
          assertThat(u.get(0, 4)).isEqualTo(1);
        });
  }

  /** Each kind of number is among those that no longer fit the kernel's parameters. */
  @ParameterizedTest
  @EnumSource
  void aBodyMayHaveMoreNumbersThanAKernelHasParameters(Backend backend) {
    backend.onGrid(
        1,
        Grid.of(7, 3),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField v = grid.doubles("v");
          u.owned().forEach((i, j, _) -> u.set(i, j, 0.1 * i - j));
          var random = new Random(1);
          double[] doubles = new double[150];
          float[] floats = {0.3f};
          int[] ints = {-7};
          long[] table = {-1L << 40, 2, 3};
          Stencil.Expression value =
              (i, j, _) -> {
                double sum = 0;
                for (double coefficient : doubles) {
                  sum = sum * u.get(i, j) + coefficient;
                }
                return (doubles[0] < 0.5 ? sum : -sum)
                    + ((float) sum) * floats[0]
                    + ((int) sum) * ints[0]
                    + table[j];
              };
          Stencil horner = Stencil.of((i, j, k) -> v.set(i, j, value.at(i, j, k)));
          for (int round = 0; round < 4; round++) {
            Arrays.setAll(doubles, _ -> random.nextDouble());
            ints[0] -= round;
            horner.run();
            Cells.assertOwned(v, value);
          }
        });
  }

  @Test
  void aStencilRunsAgainAfterItsTableFoundNoMemory() {
    Backend.assumeNoGpu();
    Backend.CUDA.onGrid(
        1,
        Grid.of(7, 2),
        grid -> {
          DoubleField u = grid.doubles("u");
          double[][] table = new double[2][7];
          Stencil copy = Stencil.of((i, j, _) -> u.set(i, j, table[j][i]));
          copy.run();
          table[1] = IntStream.range(0, 500).asDoubleStream().toArray();
          assertFindsNoMemory(grid, copy::run);
          copy.run();
          assertThat(u.get(6, 1)).isEqualTo(6);
        });
  }

  @Test
  void aSumRunsAgainAfterALargerOneFoundNoMemory() {
    Backend.assumeNoGpu();
    Backend.CUDA.onGrid(
        1,
        Grid.of(7, 5),
        grid -> {
          DoubleField u = grid.doubles("u");
          StencilReduction row = Stencil.within(Box.of(7, 1, 1)).sum((i, j, _) -> u.get(i, j) + 1);
          StencilReduction all = Stencil.sum((i, j, _) -> u.get(i, j) + 1);
          all.warmUp();
          assertThat(row.run()).isEqualTo(7);
          assertFindsNoMemory(grid, all::run);
          assertThat(row.run()).isEqualTo(7);
          assertThat(all.run()).isEqualTo(35);
        });
  }

  private static void assertFindsNoMemory(Grid grid, Runnable step) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StandIn.withNoFreeMemory(grid.communicator(), step))
        .withMessageContaining("memory is exhausted");
  }

  @Test
  void aBodyThatNoDeviceCanRunIsRefused() {
    Backend.OPENCL.onGrid(
        1,
        Grid.of(7),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField own = grid.field("own").in(new double[7]).doubles();
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Stencil.of((i, _, _) -> u.set(i, own.get(i))))
              .withMessageContainingAll(
                  "DeviceStencilTest.java:", "\"own\" on the host", "leave out in()");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Stencil.of((i, _, _) -> u.set(i, Math.IEEEremainder(u.get(i), 3))))
              .withMessageContainingAll("calls Math.IEEEremainder", "plain arithmetic");
          DoubleField[] many =
              IntStream.range(0, 120)
                  .mapToObj(n -> grid.doubles("f" + n))
                  .toArray(DoubleField[]::new);
          Stencil.Body clear =
              (i, _, _) -> {
                for (DoubleField field : many) {
                  field.set(i, 0);
                }
              };
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Stencil.of(clear))
              .withMessageContainingAll("uses 120 fields, which is 2 more", "split it");
          assertThatIllegalArgumentException()
              .isThrownBy(
                  () ->
                      grid.field("f").boundary(Boundary.of((_, _, _, mirror) -> mirror)).doubles())
              .withMessageContainingAll("a device runs no Java", "run(box)");
          assertThatIllegalArgumentException()
              .isThrownBy(u::segment)
              .withMessageContaining("use get() and set()");
          Stencil.of((i, _, _) -> own.set(i, i)).run();
          assertThat(own.get(6)).isEqualTo(6);
        });
  }

  @Test
  void aDeviceThatFlushesFloatsMovesThemButDoesNotComputeWithThem(@TempDir Path folder)
      throws IOException {
    Path program =
        Files.writeString(
            folder.resolve("Floats.java"),
            """
            import module gcl.stencil;

            void main() {
              World.run(comm -> {
                try (Grid grid = Grid.of(7).accelerated().open(comm)) {
                  FloatField a = grid.floats("a"), b = grid.floats("b");
                  a.set(3, Float.MIN_VALUE);
                  Stencil.of((i, _, _) -> b.set(i, i > 1 ? a.get(i) : 0)).run();
                  IO.println(Global.max(b).value() == Float.MIN_VALUE && Global.sum(b) == Float.MIN_VALUE);
                  Stencil.of((i, _, _) -> b.set(i, a.get(i) * 3));
                }
              });
            }
            """);
    Outcome outcome = Backend.underLayer(Gcl.with("run", "-n", "1", program + "")).brief().run();
    assertThat(outcome.out()).isEqualTo("true\n");
    assertThat(outcome.err()).contains("Floats.java:10", "drops subnormal ones", "use doubles");
  }

  /** The terms pass through a buffer of 2^21, which cuts these grids along each axis in turn. */
  @ParameterizedTest
  @CsvSource({"2100000,1,1", "1500,1401,1", "150,141,101"})
  void aLargeReductionTakesEachCellOnce(int nx, int ny, int nz) {
    Backend.OPENCL.onGrid(
        1,
        Grid.of(nx, ny, nz),
        grid -> {
          ByteField zero = grid.field("zero").bytes();
          Stencil.Expression number = (i, j, k) -> zero.get(i, j, k) + 1 + i + nx * (j + ny * k);
          double cells = (double) grid.owned().cells();
          assertThat(Stencil.sum(number).run()).isEqualTo(cells * (cells + 1) / 2);
          assertThat(Stencil.min(number).run()).isEqualTo(1);
          assertThat(Stencil.max(number).run()).isEqualTo(cells);
        });
  }

  @ParameterizedTest
  @EnumSource
  void theElementaryFunctionsAreWithinTwoUlps(Backend backend) {
    backend.onGrid(
        1,
        Grid.of(Backend.FULL ? 200_000 : 5000),
        grid -> {
          DoubleField x = grid.doubles("x");
          DoubleField y = grid.doubles("y");
          DoubleField out = grid.field("out").components(19).doubles();
          var random = new Random(7);
          x.owned().forEach((i, _, _) -> x.set(i, argument(random)));
          // With a far greater exponent, StrictMath.pow is itself hundreds of ulps off.
          y.owned()
              .forEach(
                  (i, _, _) ->
                      y.set(
                          i,
                          DoubleStream.generate(() -> argument(random))
                              .filter(
                                  value -> !(Math.abs(value) > 0x1p31 && Double.isFinite(value)))
                              .findFirst()
                              .orElseThrow()));
          Stencil.of(
                  (i, _, _) -> {
                    double[] results = elementary(x.get(i), y.get(i));
                    for (int n = 0; n < results.length; n++) {
                      out.set(i, 0, 0, n, results[n]);
                    }
                  })
              .run();
          for (int i = 0; i < x.owned().x1(); i++) {
            double[] expected = elementary(x.get(i), y.get(i));
            for (int n = 0; n < expected.length; n++) {
              double found = out.get(i, 0, 0, n);
              boolean near =
                  Double.isFinite(expected[n])
                      && expected[n] != 0
                      && Math.abs(found - expected[n]) <= 2 * Math.ulp(expected[n]);
              if (!near && Double.compare(found, expected[n]) != 0) {
                fail(
                    "function %d of %s and %s is %s, not %s",
                    n, x.get(i), y.get(i), found, expected[n]);
              }
            }
          }
        });
  }

  private static double[] elementary(double x, double y) {
    return new double[] {
      StrictMath.exp(x), StrictMath.expm1(x), StrictMath.log(x), StrictMath.log10(x),
          StrictMath.log1p(x),
      StrictMath.pow(x, y), StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x),
          StrictMath.asin(x),
      StrictMath.acos(x), StrictMath.atan(x), StrictMath.atan2(x, y), StrictMath.sinh(x),
          StrictMath.cosh(x),
      StrictMath.tanh(x), StrictMath.cbrt(x), StrictMath.hypot(x, y), StrictMath.copySign(1, -x)
    };
  }

  private static double argument(Random random) {
    double[] special = {
      0, 1, 2, 3, 0.5, 709.9, 745, Math.PI, Double.MIN_VALUE, Double.MAX_VALUE, 1 / 0.0, Double.NaN
    };
    double size =
        switch (random.nextInt(4)) {
          case 0 -> special[random.nextInt(special.length)];
          case 1 -> Double.longBitsToDouble(random.nextLong() >>> 1);
          default -> Math.scalb(random.nextDouble(), random.nextInt(-6, 9));
        };
    return random.nextBoolean() ? size : -size;
  }

  /**
   * The stand-in takes some PTX that NVIDIA's assembler would not, so that sees every operation
   * too.
   */
  @Test
  @Tag("slow")
  void generatedPtxAssemblesWithNoSpills(@TempDir Path folder) throws IOException {
    Gcl.assumeInstalled("ptxas");
    Path kernels = Files.createDirectory(folder.resolve("kernels"));
    Gcl trials =
        DeviceStencilPropertyTest.trials(
            1, 500, Backend.FULL ? 60 : 10, folder, "threads", DeviceMode.ASYNC);
    Outcome run = Backend.CUDA.offerTo(trials).env("STAND_IN_KEEP", kernels + "").run();
    assertThat(run.status()).as(run.err()).isZero();
    try (Stream<Path> files = Files.list(kernels)) {
      List<Path> all = files.toList();
      assertThat(all).hasSizeGreaterThan(10);
      for (Path file : all) {
        for (String architecture : List.of("sm_80", "sm_90")) {
          Outcome log =
              Gcl.process(
                      "ptxas", "-v", "-arch=" + architecture, file + "", "-o", folder + "/cubin")
                  .run();
          assertThat(log.status()).as(log.err()).isZero();
          assertThat(log.err().lines().filter(line -> line.contains("stack frame")))
              .isNotEmpty()
              .allMatch(line -> line.contains(" 0 bytes stack frame, 0 bytes spill stores"));
        }
      }
    }
  }
}
