package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Axis;
import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The exchanges that a sequence saves, as counted in the job's trace. */
class SequenceTest {
  private static final int RANKS = 2;
  private static final int NX = 38;
  private static final GridSpec RING =
      Grid.of(NX, 9, 7).periodic(X, Y, Z).halo(1).ranks(RANKS, 1, 1);
  private static final StencilSpec PLAIN = ForcedPaths.vectors(0);

  @TempDir Path folder;

  /** Runs a job, and returns how many exchanges each rank took part in. */
  private long exchanges(GridSpec spec, Consumer<Grid> job) throws IOException {
    Path trace = folder.resolve("trace.json");
    Jobs.onThreads(
        RANKS,
        Settings.DEFAULTS.with(Setting.TRACE, trace.toString(), "the test"),
        comm -> {
          try (Grid grid = spec.open(comm)) {
            job.accept(grid);
          }
        });
    return Files.readAllLines(trace).stream().filter(line -> line.contains("{\"step\":")).count()
        / RANKS;
  }

  private static Stencil shift(StencilSpec spec, DoubleField from, DoubleField to, int offset) {
    return spec.of((i, j, k) -> to.set(i, j, k, from.get(i + offset, j, k)));
  }

  private static Stencil.Expression shifted(int offset) {
    return (i, j, k) -> code(Math.floorMod(i + offset, NX), j, k);
  }

  @Test
  void oneRunIsOneExchangeOfAllItsFields() throws IOException {
    long count =
        exchanges(
            RING,
            grid -> {
              DoubleField a = grid.doubles("a");
              FloatField b = grid.floats("b");
              DoubleField out = grid.doubles("out");
              Stencil.of((i, j, k) -> out.set(i, j, k, a.get(i - 1, j, k) + b.get(i + 1, j + 1, k)))
                  .run();
              shift(PLAIN, a, out, 0).run();
            });
    assertThat(count).isEqualTo(1);
  }

  @Test
  void theFieldsOfSeveralStencilsTravelTogether() throws IOException {
    long count =
        exchanges(
            RING,
            grid -> {
              DoubleField a = coded(grid.doubles("a"));
              DoubleField b = coded(grid.doubles("b"));
              DoubleField nextA = grid.doubles("nextA");
              DoubleField nextB = grid.doubles("nextB");
              Sequence.of(shift(PLAIN, a, nextA, 1), shift(PLAIN, b, nextB, -1))
                  .thenSwap(a, nextA)
                  .thenSwap(b, nextB)
                  .repeat(5);
              assertOwned(a, shifted(5));
              assertOwned(b, shifted(-5));
            });
    assertThat(count).isEqualTo(5);
  }

  @Test
  void aFieldThatIsNeverWrittenIsExchangedOnceForEachCall() throws IOException {
    long count =
        exchanges(
            RING,
            grid -> {
              DoubleField depth = grid.doubles("depth");
              DoubleField left = grid.doubles("left");
              DoubleField right = grid.doubles("right");
              Sequence sequence =
                  Sequence.of(shift(PLAIN, depth, left, -1), shift(PLAIN, depth, right, 1));
              sequence.repeat(5);
              coded(depth);
              sequence.repeat(5);
              sequence.repeat(0);
              assertOwned(left, shifted(-1));
              assertOwned(right, shifted(1));
            });
    assertThat(count).isEqualTo(2);
  }

  @Test
  void aFieldThatWasWrittenTravelsAgain() throws IOException {
    long count =
        exchanges(
            RING,
            grid -> {
              DoubleField a = coded(grid.doubles("a"));
              DoubleField b = grid.doubles("b");
              Sequence.of(shift(PLAIN, a, b, 1)).then(shift(PLAIN, b, a, 1)).repeat(3);
              assertOwned(a, shifted(6));
            });
    assertThat(count).isEqualTo(6);
  }

  @Test
  void aBoundaryThatIsAFunctionIsAskedForEveryStencil() throws IOException {
    long count =
        exchanges(
            Grid.of(NX).halo(1),
            grid -> {
              int[] calls = {0};
              DoubleField u =
                  grid.field("u")
                      .boundary(X, Boundary.of((_, _, _, _) -> ++calls[0]), Boundary.none())
                      .doubles();
              DoubleField sum = grid.doubles("sum");
              Sequence.of(PLAIN.of((i, _, _) -> sum.set(i, sum.get(i) + u.get(i - 1)))).repeat(4);
              assertOwned(sum, (i, _, _) -> i == 0 ? 1 + 2 + 3 + 4 : 0);
            });
    assertThat(count).isEqualTo(4);
  }

  @Test
  void withDeepHalosOneExchangeServesSeveralSteps() throws IOException {
    long count =
        exchanges(
            RING.halo(4),
            grid -> {
              DoubleField u = coded(grid.doubles("u"));
              DoubleField next = coded(grid.doubles("next"));
              Sequence.of(shift(ForcedPaths.deep(), u, next, 1)).thenSwap(u, next).repeat(12);
              assertOwned(u, shifted(12));
            });
    assertThat(count).isEqualTo(3);
  }

  @Test
  void deepHalosComputeAGhostWithItsOwnersIndex() {
    onGrid(
        RANKS,
        RING.halo(4),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField next = grid.doubles("next");
          double[] table = IntStream.range(0, NX).asDoubleStream().toArray();
          Stencil stencil =
              ForcedPaths.deep()
                  .of(
                      (i, j, k) ->
                          next.set(
                              i, j, k, u.get(i + 1, j, k) + i + table[i] + (i == 0 ? 100 : 0)));
          Sequence.of(stencil).thenSwap(u, next).repeat(4);
          assertOwned(
              u,
              (i, _, _) ->
                  IntStream.range(i, i + 4).map(n -> n % NX).map(n -> n == 0 ? 100 : 2 * n).sum());
        });
  }

  @Test
  void thenLeavesTheShorterSequenceAsItWas() {
    onGrid(
        1,
        Grid.of(NX),
        grid -> {
          DoubleField u = grid.doubles("u");
          Stencil count = Stencil.of((i, _, _) -> u.set(i, u.get(i) + 1));
          Sequence once = Sequence.of(count);
          once.then(count).run();
          once.run();
          assertOwned(u, (_, _, _) -> 3);
        });
  }

  @Test
  void deepHalosDoNotComputeANeighboursCellsWithThisRanksNumbers() {
    onGrid(
        RANKS,
        RING.halo(4),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField next = grid.doubles("next");
          double captured = grid.communicator().rank();
          double[] changing = {grid.communicator().rank()};
          for (Stencil.Expression source :
              List.<Stencil.Expression>of((_, _, _) -> captured, (_, _, _) -> changing[0])) {
            u.owned().forEach((i, j, k) -> u.set(i, j, k, 0));
            Stencil stencil =
                ForcedPaths.deep()
                    .of((i, j, k) -> next.set(i, j, k, u.get(i + 1, j, k) + source.at(i, j, k)));
            Sequence.of(stencil).thenSwap(u, next).repeat(8);
            assertOwned(
                u, (i, _, _) -> IntStream.range(i, i + 8).map(n -> n % NX / (NX / RANKS)).sum());
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "tiled", "deep"})
  void aStencilMayComeTwiceAndAnotherMayBeSwitchedOff(String path) {
    onGrid(
        RANKS,
        RING.halo(4),
        grid -> {
          StencilSpec spec =
              Map.of(
                      "plain",
                      PLAIN,
                      "tiled",
                      ForcedPaths.tiled(1 << 16),
                      "deep",
                      ForcedPaths.deep())
                  .get(path);
          DoubleField u = coded(grid.doubles("u"));
          DoubleField next = grid.doubles("next");
          boolean[] on = {false};
          Stencil negate =
              spec.of(
                  (i, j, k) -> {
                    if (on[0]) {
                      u.set(i, j, k, -u.get(i, j, k));
                    }
                  });
          Stencil back = shift(spec, next, u, 1);
          Sequence sequence =
              Sequence.of(negate).thenSwap(u, next).then(back).thenSwap(u, next).then(back);
          sequence.repeat(5);
          assertOwned(u, shifted(10));
          on[0] = true;
          sequence.repeat(3);
          assertOwned(u, (i, j, k) -> -shifted(16).at(i, j, k));
        });
  }

  /** Takes a stencil that adds 1 to {@code a} once it is switched on. */
  private static void assertRankZeroAloneHeats(DoubleField a, Stencil heat, Runnable switchOn) {
    DoubleField out = a.grid().doubles("out");
    Sequence sequence = Sequence.of(List.of(heat, shift(PLAIN, a, out, 1)));
    sequence.repeat(3);
    if (a.grid().communicator().rank() == 0) {
      switchOn.run();
    }
    sequence.repeat(3);
    assertOwned(out, (i, _, _) -> (i + 1) % NX < NX / 2 ? 3 : 0);
  }

  @Test
  void oneRankAloneMaySwitchOnAStencilThatReadsNoGhost() {
    Ranks.onGrid(
        RANKS,
        RING,
        grid -> {
          DoubleField a = grid.doubles("a");
          boolean[] on = {false};
          Stencil heat =
              Stencil.of(
                  (i, j, k) -> {
                    if (on[0]) {
                      a.set(i, j, k, a.get(i, j, k) + 1);
                    }
                  });
          assertRankZeroAloneHeats(a, heat, () -> on[0] = true);
        });
  }

  @Test
  void aRankDoesNotComputeItsNeighboursCellsWithItsOwnCopyOfAField() {
    Ranks.onGrid(
        RANKS,
        RING.halo(4),
        grid -> {
          DoubleField gain = grid.field("gain").axes(Y).doubles();
          DoubleField a = grid.doubles("a");
          DoubleField next = grid.doubles("next");
          gain.owned().forEach((i, j, k) -> gain.set(i, j, k, 2 + grid.communicator().rank()));
          a.owned().forEach((i, j, k) -> a.set(i, j, k, 1));
          Stencil step =
              ForcedPaths.deep()
                  .of((i, j, k) -> next.set(i, j, k, gain.get(0, j, 0) * a.get(i + 1, j, k)));
          Sequence.of(step).thenSwap(a, next).repeat(4);
          assertOwned(
              a,
              (i, _, _) ->
                  IntStream.range(i, i + 4)
                      .map(n -> n % NX < NX / 2 ? 2 : 3)
                      .reduce(1, (x, y) -> x * y));
        });
  }

  @Test
  void oneRankAloneMaySwitchOnAnotherConstantOfAnEnum() {
    Ranks.onGrid(
        RANKS,
        RING,
        grid -> {
          DoubleField a = grid.doubles("a");
          Axis[] mode = {X};
          Stencil heat =
              Stencil.of(
                  (i, j, k) -> {
                    switch (mode[0]) {
                      case Y -> a.set(i, j, k, a.get(i, j, k) + 1);
                      default -> {}
                    }
                  });
          assertRankZeroAloneHeats(a, heat, () -> mode[0] = Y);
        });
  }
}
