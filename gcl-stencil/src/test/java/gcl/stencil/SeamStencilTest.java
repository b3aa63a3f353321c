package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.geometry.CubeCorners;
import gcl.geometry.Pivot;
import gcl.global.Global;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.BlockGridSpec;
import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stencils and reductions across folds and on blocks. Whole numbers keep every sum exact. */
class SeamStencilTest {
  private static final int N = 5;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 6, 13})
  void anyFluxesOverTheSphereSumToZero(int ranks) {
    onSphere(
        ranks,
        sphere -> {
          BlockField<DoubleField> x =
              sphere.field("x", spec -> random(spec.staggered(X).vector(X), 1));
          BlockField<DoubleField> y =
              sphere.field("y", spec -> random(spec.staggered(Y).vector(Y), 2));
          sphere.partners(x, y);
          assertThat(Stencil.max(sphere, b -> (i, j, k) -> x.on(b).get(i, j, k)).run())
              .isPositive();
          BlockField<DoubleField> out = sphere.doubles("outflow");
          Stencil.of(sphere, b -> outflow(x.on(b), y.on(b), out.on(b))).run();
          assertThat(Global.norm1(out)).isPositive();
          assertThat(Global.sum(out)).isZero();
        });
  }

  @ParameterizedTest
  @EnumSource(Pivot.class)
  void anyFluxesOverAFoldSumToZero(Pivot pivot) {
    for (int ranks : List.of(1, 6)) {
      onGrid(
          ranks,
          Grid.of(10, 7, 2).periodic(X).fold(pivot).halo(1),
          grid -> {
            DoubleField x = random(grid.field("x").staggered(X).vector(X), 1);
            DoubleField y =
                random(
                    grid.field("y")
                        .staggered(Y)
                        .vector(Y)
                        .boundary(Y, Boundary.odd(), Boundary.none()),
                    2);
            DoubleField out = grid.doubles("outflow");
            // A point on a pivot is its own image, so no flux crosses it, and its cell is half a
            // cell.
            IntPredicate isPivot = i -> i % 5 == 0;
            x.owned()
                .forEach(
                    (i, j, k) ->
                        x.set(
                            i,
                            j,
                            k,
                            pivot == Pivot.U && j == 6 && isPivot.test(i) ? 0 : x.get(i, j, k)));
            Stencil.of(outflow(x, y, out)).run();
            out.owned()
                .forEach(
                    (i, j, k) ->
                        out.set(
                            i,
                            j,
                            k,
                            out.get(i, j, k)
                                / (pivot == Pivot.T && j == 6 && isPivot.test(i) ? 2 : 1)));
            assertThat(Global.norm1(out)).isPositive();
            assertThat(Global.sum(out)).isZero();
          });
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 9})
  void reductionsCountEachPointOnce(int ranks) {
    onSphere(
        ranks,
        sphere -> {
          BlockField<DoubleField> nodes =
              sphere.field("nodes", spec -> spec.staggered(X, Y).doubles());
          assertThat(Stencil.sum(sphere, b -> (i, j, k) -> nodes.on(b).get(i, j, k) + 1).run())
              .isEqualTo(2 * (6 * N * N + 2));
        });
    onGrid(
        ranks,
        Grid.of(10, 7).periodic(X).fold(Pivot.T),
        grid -> {
          DoubleField cells = grid.doubles("cells");
          assertThat(Stencil.sum((i, j, _) -> cells.get(i, j) + 1).run()).isEqualTo(10 * 7 - 4);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5})
  void oneRunEqualsAnExchangeAndLoops(int ranks) {
    onSphere(
        ranks,
        sphere -> {
          BlockField<DoubleField> q = sphere.field("q", spec -> random(spec, 3));
          BlockField<DoubleField> next = sphere.doubles("next");
          Function<Grid, Stencil.Expression> sum =
              b -> (i, j, k) -> q.on(b).get(i - 1, j, k) + 2 * q.on(b).get(i + 1, j + 1, k);
          BlockStencil stencil =
              Stencil.of(
                  sphere,
                  b ->
                      (i, j, k) ->
                          next.on(b)
                              .set(
                                  i,
                                  j,
                                  k,
                                  q.on(b).get(i - 1, j, k) + 2 * q.on(b).get(i + 1, j + 1, k)));
          stencil.warmUp();
          for (int step = 0; step < 3; step++) {
            stencil.run();
            HaloExchange.plan(q).exchange();
            for (Grid b : sphere.blocks()) {
              b.owned()
                  .forEach(
                      (i, j, k) ->
                          assertThat(next.on(b).get(i, j, k)).isEqualTo(sum.apply(b).at(i, j, k)));
            }
            q.swap(next);
          }
        });
  }

  @ParameterizedTest
  @EnumSource(Pivot.class)
  void aSequenceAcrossAFoldEqualsItsSteps(Pivot pivot) {
    onGrid(
        4,
        Grid.of(12, 9, 2).periodic(X).fold(pivot).halo(3),
        grid -> {
          List<DoubleField> results = new ArrayList<>();
          for (boolean together : List.of(true, false)) {
            DoubleField q = random(grid.field("q").boundary(Boundary.even()), 4);
            DoubleField half = grid.field("half").boundary(Boundary.even()).doubles();
            Stencil first =
                Stencil.of((i, j, k) -> half.set(i, j, k, q.get(i, j + 1, k) - q.get(i - 1, j, k)));
            Stencil second =
                Stencil.of(
                    (i, j, k) -> q.set(i, j, k, half.get(i + 1, j + 1, k) + half.get(i, j - 1, k)));
            Runnable step =
                together
                    ? Sequence.of(first, second)::run
                    : () -> List.of(first, second).forEach(Stencil::run);
            step.run();
            step.run();
            results.add(q);
          }
          grid.owned()
              .forEach(
                  (i, j, k) ->
                      assertThat(results.getFirst().get(i, j, k))
                          .isEqualTo(results.getLast().get(i, j, k)));
        });
  }

  @Test
  void readingBeyondTheCubesCornersNeedsAChoice() {
    World.run(
        2,
        comm -> {
          try (BlockGrid sphere = BlockGrid.cubedSphere(N).halo(1).open(comm)) {
            BlockField<DoubleField> q = sphere.doubles("q");
            assertThatThrownBy(
                    () -> Stencil.max(sphere, b -> (i, j, _) -> q.on(b).get(i + 1, j - 1)))
                .hasMessageContaining("cubeCorners()");
            StencilReduction guarded =
                Stencil.max(sphere, b -> (i, j, _) -> j > 0 ? q.on(b).get(i + 1, j - 1) : 1);
            assertThat(guarded.run()).isEqualTo(1);
            assertThat(guarded.describe()).doesNotContain("vote");
          }
        });
  }

  /** Only the second tile has a seam below, so only its rank finds that it lacks ghosts. */
  @Test
  void allRanksPlanAgainWhenAnOffsetChanges() {
    BlockGridSpec pair =
        BlockGrid.of(4, 1)
            .andTile(4, 1)
            .join(0, new int[] {5, 1, 5, 2}, 1, new int[] {1, 1, 1, 2}, 1, 2);
    World.run(
        2,
        comm -> {
          try (BlockGrid grid = pair.blocks(1, 1).halo(2).open(comm)) {
            BlockField<DoubleField> q = grid.doubles("q");
            Stencil.of(grid, b -> (i, j, _) -> q.on(b).set(i, j, 1)).run();
            int[] offset = {1};
            StencilReduction sum =
                Stencil.sum(grid, b -> (i, j, _) -> q.on(b).get(i - offset[0], j));
            assertThat(sum.run()).isEqualTo(7);
            offset[0] = 2;
            assertThat(sum.run()).isEqualTo(6);
          }
        });
  }

  @Test
  void aBodyKeepsToItsBlock() {
    onSphere(
        1,
        sphere -> {
          List<DoubleField> parts = sphere.doubles("q").parts();
          DoubleField first = parts.getFirst();
          DoubleField last = parts.getLast();
          assertThatThrownBy(() -> Stencil.of(sphere, _ -> (i, j, k) -> first.set(i, j, k, 1)))
              .hasMessageContaining("field.on(block)");
          assertThatThrownBy(() -> Stencil.of((i, j, k) -> first.set(i, j, k, last.get(i, j, k))))
              .hasMessageContaining("another block");
          assertThatThrownBy(() -> Stencil.sum(first::get).run())
              .hasMessageContaining("give it the BlockGrid");
        });
  }

  @Test
  void aStencilSetsTheWallOfOneTileBeforeItReadsIt() {
    World.run(
        2,
        comm -> {
          int[] north = {1, 5, 5, 5};
          int[] south = {1, 1, 5, 1};
          try (BlockGrid pair =
              BlockGrid.of(4, 4).andTile(4, 4).halo(1).join(0, north, 1, south, 1, 2).open(comm)) {
            BlockField<DoubleField> u =
                pair.field(
                    "u",
                    spec ->
                        spec.staggered(X)
                            .boundary(1, X, Boundary.fixed(7), Boundary.none())
                            .doubles());
            assertThat(Stencil.sum(pair, b -> (i, j, _) -> u.on(b).get(i, j)).run())
                .isEqualTo(4 * 7);
          }
        });
  }

  private static Stencil.Body outflow(DoubleField x, DoubleField y, DoubleField out) {
    return (i, j, k) ->
        out.set(i, j, k, x.get(i + 1, j, k) - x.get(i, j, k) + y.get(i, j + 1, k) - y.get(i, j, k));
  }

  private static DoubleField random(FieldSpec spec, int seed) {
    DoubleField field = spec.doubles();
    int tile = spec.grid().tile();
    field
        .owned()
        .forEach(
            (i, j, k) ->
                field.set(
                    i,
                    j,
                    k,
                    new SplittableRandom(Objects.hash(seed, tile, i, j, k)).nextInt(1, 1000)));
    return field;
  }

  private static void onSphere(int ranks, Consumer<BlockGrid> test) {
    World.run(
        ranks,
        comm -> {
          try (BlockGrid sphere =
              BlockGrid.cubedSphere(N, 2).halo(1).cubeCorners(CubeCorners.FOR_X).open(comm)) {
            test.accept(sphere);
          }
        });
  }
}
