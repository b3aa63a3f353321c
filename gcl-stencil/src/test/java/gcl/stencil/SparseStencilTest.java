package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.geometry.Box;
import gcl.global.CellValue;
import gcl.global.Global;
import gcl.global.Redistribution;
import gcl.grid.BlockField;
import gcl.grid.BlockGrid;
import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.IntField;
import gcl.grid.Mask;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.sparse.SparseGrid;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sparse grids and planar components. {@code gcl check} compares random ones with dense runs. */
class SparseStencilTest {
  private static final int[] CX = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 1, -1, 1, -1, 0, 0, 0, 0};
  private static final int[] CY = {0, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 0, 0, 1, -1, 1, -1};
  private static final int[] CZ = {0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, -1, -1, 1, 1, -1, -1, 1};
  private static final GridSpec SPEC = Grid.of(23, 7, 5).periodic(X, Y, Z).halo(1);
  private static final Mask.OfCell FLUID = (i, j, k) -> (i + 2 * j + k * k) % 5 != 0;

  @TempDir Path folder;

  @Test
  void aStencilSendsFiveOfNineteenAcrossAFaceAndOneAcrossAnEdge() {
    World.run(
        1,
        comm -> {
          try (Grid grid = SPEC.open(comm)) {
            DoubleField f = grid.field("f").components(19).planar().doubles();
            DoubleField next = grid.field("next").components(19).planar().doubles();
            forEachValue(f.owned(), (i, j, k, q) -> f.set(i, j, k, q, number(i, j, k, q)));
            Stencil pull =
                Stencil.of(
                    (i, j, k) -> {
                      for (int q = 0; q < 19; q++) {
                        next.set(i, j, k, q, f.get(i - CX[q], j - CY[q], k - CZ[q], q));
                      }
                    });
            pull.warmUp();
            pull.run();
            forEachValue(
                next.owned(),
                (i, j, k, q) ->
                    assertThat(next.get(i, j, k, q))
                        .isEqualTo(number(i - CX[q], j - CY[q], k - CZ[q], q)));
            assertThat(pull.describe()).doesNotContain("scalar code");
            for (int[] ghost :
                new int[][] {{-1, 3, 2, 5}, {4, 7, 2, 5}, {23, 3, -1, 1}, {-1, -1, -1, 0}}) {
              assertThat(
                      IntStream.range(0, 19)
                          .filter(q -> f.get(ghost[0], ghost[1], ghost[2], q) != 0))
                  .hasSize(ghost[3]);
            }
          }
        });
  }

  @Test
  void planesAndAdjacentComponentsHoldTheSameValuesEverywhere() {
    Path path = folder.resolve("state.nc");
    World.run(
        3,
        comm -> {
          try (Grid grid = SPEC.open(comm);
              BlockGrid blocks = SPEC.inBlocks().blocks(2, 3, 1).open(comm)) {
            DoubleField planes = grid.field("f").components(19).planar().doubles();
            DoubleField cells = grid.field("f").components(19).doubles();
            forEachValue(cells.owned(), (i, j, k, q) -> cells.set(i, j, k, q, number(i, j, k, q)));
            Checkpoint.write(path, Metadata.NONE, cells);
            try (Checkpoint saved = Checkpoint.open(comm, path)) {
              saved.restore(planes);
            }
            assertThat(Global.gather(1, planes)).isEqualTo(Global.gather(1, cells));
            assertThat(Global.dot(planes, cells))
                .isEqualTo(Global.dot(cells, cells))
                .isEqualTo(Global.dot(cells, planes));
            assertThat(Global.of(planes).component(7).min())
                .isEqualTo(Global.of(cells).component(7).min());

            BlockField<DoubleField> parts =
                blocks.field("f", spec -> spec.components(19).planar().doubles());
            Redistribution.plan(cells, parts).run();
            assertThat(
                    Stencil.sum(blocks, b -> (i, j, k) -> i * parts.on(b).get(i + 1, j - 1, k, 3))
                        .run())
                .isEqualTo(Stencil.sum((i, j, k) -> i * cells.get(i + 1, j - 1, k, 3)).run());
            Checkpoint.write(folder.resolve("again.nc"), Metadata.NONE, parts);
          }
        });
    assertThat(folder.resolve("again.nc")).hasSameBinaryContentAs(path);
  }

  /** A rank at a wall may own fewer cells than its mirror reaches. */
  @Test
  void planesMirrorAsAdjacentComponentsDoOnThinRanks() {
    for (Boundary wall : List.of(Boundary.even(), Boundary.odd())) {
      for (int cells = 3; cells <= 7; cells++) {
        GridSpec line = Grid.of(cells).halo(3);
        World.run(
            3,
            comm -> {
              try (Grid grid = line.open(comm)) {
                FieldSpec spec = grid.field("u").components(3).boundary(wall);
                assertThat(mirrored(spec.planar().doubles())).isEqualTo(mirrored(spec.doubles()));
              }
            });
      }
    }
  }

  private static double[] mirrored(DoubleField u) {
    DoubleField v = u.grid().doubles("v");
    IntStream.range(0, 3)
        .forEach(q -> u.owned().forEach((i, j, k) -> u.set(i, j, k, q, number(i, j, k, q))));
    Stencil.of(
            (i, j, k) ->
                v.set(
                    i, j, k, u.get(i + 2, j, k, 0) + u.get(i - 3, j, k, 1) + u.get(i + 1, j, k, 2)))
        .run();
    return Global.gather(0, v);
  }

  @Test
  void aSparseGridSavedOnFourRanksGoesOnAlikeOnThree() {
    Path path = folder.resolve("pores.nc");
    Map<Integer, double[]> ends = new ConcurrentHashMap<>();
    for (int ranks : List.of(4, 3)) {
      onPores(
          ranks,
          pores -> {
            DoubleField u = pores.field("u").components(2).planar().doubles();
            DoubleField next = pores.field("next").components(2).planar().doubles();
            Stencil mix =
                Stencil.of(
                    (i, j, k) -> {
                      next.set(i, j, k, 0, u.get(i + 1, j, k - 1, 1) / 3 + i);
                      next.set(
                          i,
                          j,
                          k,
                          1,
                          pores.has(i, j - 1, k) ? u.get(i, j - 1, k, 0) : u.get(i, j, k, 1));
                    });
            Sequence step = Sequence.of(mix).thenSwap(u, next);
            if (ranks == 4) {
              step.repeat(5);
              Checkpoint.write(path, Metadata.NONE, u);
            } else {
              try (Checkpoint saved = Checkpoint.open(pores.communicator(), path);
                  SparseGrid other =
                      SparseGrid.open(
                          pores.communicator(),
                          SPEC,
                          Mask.of((i, j, k) -> FLUID.isActive(i + 1, j, k)))) {
                assertThatThrownBy(() -> saved.restore(other.field("u").components(2).doubles()))
                    .hasMessageContaining("are others");
                saved.restore(u);
              }
              mix.warmUp();
            }
            step.repeat(5);
            ends.merge(ranks, Global.gather(0, u), (a, b) -> a.length > 0 ? a : b);
          });
    }
    assertThat(ends.get(3)).isNotEmpty().isEqualTo(ends.get(4));
  }

  @Test
  void theInteriorComesFirstAndTablesGiveTheNeighbours() {
    onPores(
        2,
        pores -> {
          Box inner = pores.dense().interior();
          int[] west = pores.neighbours(-1, 0, 0);
          IntField u = pores.field("u").fillValue(-5).ints();
          pores.forEach((i, j, k) -> u.set(i, j, k, (int) number(i, j, k, 0)));
          HaloExchange.plan(Ghosts.FACES, u).exchange();
          for (int n = 0; n < pores.owned(); n++) {
            int i = pores.cell(n, X);
            int j = pores.cell(n, Y);
            int k = pores.cell(n, Z);
            boolean hasWest = FLUID.isActive(Math.floorMod(i - 1, 23), j, k);
            assertThat(pores.index(i, j, k)).isEqualTo(n);
            assertThat(inner.contains(i, j, k)).isEqualTo(n < pores.interior());
            assertThat(west[n] >= 0).isEqualTo(hasWest).isEqualTo(pores.has(i - 1, j, k));
            assertThat(u.get(i - 1, j, k))
                .isEqualTo(hasWest ? (int) number(i - 1, j, k, 0) : -5)
                .isEqualTo(hasWest ? u.get(west[n]) : -5);
          }
          assertThat(Global.min(u)).isEqualTo(new CellValue(2, 1, 0, 0, 0));
        });
  }

  @Test
  void aMaskInAFieldOfColumnsGivesTheSameCells() {
    World.run(
        3,
        comm -> {
          try (BlockGrid map = Grid.of(23, 7).inBlocks().blocks(4, 2).open(comm)) {
            BlockField<FloatField> depth = map.floats("depth");
            depth
                .parts()
                .forEach(part -> part.owned().forEach((i, j, _) -> part.set(i, j, (i + j) % 3)));
            try (SparseGrid sea = SparseGrid.open(comm, SPEC, Mask.of(depth))) {
              sea.dense()
                  .owned()
                  .forEach((i, j, k) -> assertThat(sea.has(i, j, k)).isEqualTo((i + j) % 3 != 0));
            }
          }
        });
  }

  @Test
  void whatASparseGridLacksIsRefused() {
    onPores(
        1,
        pores -> {
          DoubleField u = pores.doubles("u");
          DoubleField v = pores.doubles("v");
          DoubleField dense = pores.dense().doubles("dense");
          Map<String, ThrowingCallable> misuses =
              Map.of(
                  "inactive cell (0, 0, 0)", () -> u.set(0, 0, 0, 1),
                  "past the halo",
                      () -> Stencil.of((i, j, k) -> v.set(i, j, k, u.get(i + 2, j, k))),
                  "loop's own index", () -> Stencil.of((i, j, k) -> v.set(i, j, k, u.get(i, j, 0))),
                  "order of the cells",
                      () -> Stencil.of((i, j, k) -> u.set(i, j, k, u.get(i, j + 1, k))),
                  "write only at", () -> Stencil.of((i, j, k) -> u.set(i, j + 1, k, 1)),
                  "\"dense\" beside",
                      () -> Stencil.of((i, j, k) -> u.set(i, j, k, dense.get(i, j, k))),
                  "do not lie on",
                      () ->
                          Stencil.of(
                              (i, j, k) -> dense.set(i, j, k, pores.has(i + 1, j, k) ? 1 : 0)),
                  "no columns", () -> Stencil.up(Z).of((i, j, k) -> u.set(i, j, k, 1)),
                  "leave out axes()", () -> pores.field("w").halo(2).doubles(),
                  "different fill values", () -> u.swap(pores.field("w").fillValue(1).doubles()));
          misuses.forEach(
              (words, misuse) -> assertThatThrownBy(misuse).as(words).hasMessageContaining(words));
          assertThatThrownBy(() -> pores.field("w").levels(4))
              .hasMessageContaining("is on a sparse grid");
          assertThatThrownBy(() -> pores.field("w").axes(Z))
              .hasMessageContaining("is on a sparse grid");
          try (SparseGrid other =
              SparseGrid.open(
                  pores.communicator(),
                  SPEC,
                  Mask.of((i, j, k) -> FLUID.isActive((i + 1) % 23, j, k)))) {
            assertThatThrownBy(() -> Global.dot(u, other.doubles("u")))
                .hasMessageContaining("one grid");
          }
          assertThatThrownBy(() -> u.get(1, 1)).hasMessageContaining("give three global indices");
          assertThatThrownBy(() -> HaloExchange.plan(dense).reverseReplacing())
              .hasMessageContaining("Ghosts.at");
        });
  }

  private interface ValueVisitor {
    void visit(int i, int j, int k, int q);
  }

  private static void forEachValue(Box box, ValueVisitor visitor) {
    IntStream.range(0, 19).forEach(q -> box.forEach((i, j, k) -> visitor.visit(i, j, k, q)));
  }

  private static double number(int i, int j, int k, int q) {
    return 1
        + Math.floorMod(i, 23)
        + 30 * Math.floorMod(j, 7)
        + 300 * Math.floorMod(k, 5)
        + 3000 * q;
  }

  private static void onPores(int ranks, Consumer<SparseGrid> body) {
    World.run(
        ranks,
        comm -> {
          try (SparseGrid pores = SparseGrid.open(comm, SPEC, Mask.of(FLUID))) {
            body.accept(pores);
          }
        });
  }
}
