package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Cells.assertOwned;
import static gcl.stencil.Cells.code;
import static gcl.stencil.Cells.coded;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gcl.World;
import gcl.error.RankFailedException;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.halo.HaloExchange;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run that would be wrong throws, and never hangs. */
class MisuseTest {
  private static final GridSpec GRID = Grid.of(14, 5, 3).periodic(X).halo(Halo.of(2, 0, 0));

  private static Stencil shift(DoubleField from, DoubleField to, int offset) {
    return Stencil.of((i, j, k) -> to.set(i, j, k, from.get(i + offset, j, k)));
  }

  @ParameterizedTest
  @CsvSource({"u, 0", "u, 1", "v, 0", "v, 1"})
  void aClosedFieldIsNotTouched(String name, int offset) {
    onGrid(
        1,
        GRID,
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField v = grid.doubles("v");
          Stencil stencil = shift(u, v, offset);
          Sequence sequence = Sequence.of(stencil);
          StencilReduction dot = Stencil.sum((i, j, k) -> u.get(i, j, k) * v.get(i, j, k));
          List<Runnable> calls =
              List.of(
                  stencil::run,
                  () -> stencil.run(grid.interior()),
                  () -> sequence.repeat(2),
                  dot::run);
          calls.forEach(Runnable::run);
          (name.equals("u") ? u : v).close();
          for (Runnable call : calls) {
            assertThatIllegalStateException()
                .isThrownBy(call::run)
                .withMessageContainingAll('"' + name + '"', "closed");
          }
        });
  }

  @Test
  void aClosedGridOrArenaIsNotTouched() {
    World.run(
        1,
        comm -> {
          Stencil ofGrid;
          try (Grid grid = GRID.open(comm)) {
            ofGrid = shift(grid.doubles("u"), grid.doubles("v"), 0);
            ofGrid.run();
            Stencil ofArena;
            try (Arena arena = Arena.ofConfined()) {
              DoubleField mine = grid.field("mine").in(arena.allocate(1 << 16, 8)).doubles();
              ofArena = shift(grid.doubles("w"), mine, 0);
              ofArena.run();
            }
            assertThatIllegalStateException().isThrownBy(ofArena::run);
          }
          assertThatIllegalStateException().isThrownBy(ofGrid::run).withMessageContaining("closed");
        });
  }

  @Test
  void theThreadsOfAGridThatIsLeftOpenEndWithTheJob() throws InterruptedException {
    List<Thread> helpers = new ArrayList<>();
    World.run(
        1,
        comm -> {
          DoubleField u = GRID.open(comm).doubles("u");
          ForcedPaths.threads(2).of((i, j, k) -> u.set(i, j, k, i)).run();
          String name = Thread.currentThread().getName() + "-stencil-1";
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().equals(name))
              .forEach(helpers::add);
        });
    assertThat(helpers).isNotEmpty();
    for (Thread helper : helpers) {
      assertThat(helper.join(Duration.ofSeconds(20))).isTrue();
    }
  }

  @Test
  void aBoxMustKeepItsReadsAndWritesInTheFields() {
    onGrid(
        1,
        GRID,
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField v = coded(grid.doubles("v"));
          Stencil stencil = shift(u, v, 1);
          Box owned = grid.owned();
          assertThatRuntimeException()
              .isThrownBy(() -> stencil.run(owned.shift(X, 2)))
              .withMessageContaining("\"u\"");
          assertThatRuntimeException()
              .isThrownBy(() -> stencil.run(owned.shift(X, -3)))
              .withMessageContaining("\"v\"");
          assertThatRuntimeException().isThrownBy(() -> stencil.run(owned.shift(Z, 1)));
          assertThatRuntimeException()
              .isThrownBy(
                  () -> stencil.run(owned.with(X, Integer.MAX_VALUE - 1, Integer.MAX_VALUE)));
          stencil.run(new Box(99, 99, 0, 5, 0, 3));
          assertOwned(v, Cells::code);
        });
  }

  @Test
  void aBoxMustKeepItsReadsInTheTables() {
    onGrid(
        1,
        GRID,
        grid -> {
          DoubleField v = grid.doubles("v");
          double[] dx = new double[14];
          Stencil stencil = Stencil.of((i, j, k) -> v.set(i, j, k, dx[i]));
          assertThatRuntimeException()
              .isThrownBy(() -> stencil.run(v.allocated()))
              .withMessageContaining("table");
        });
  }

  @Test
  void aBoxMustAvoidWhatAnOpenExchangeHolds() {
    onGrid(
        2,
        GRID,
        grid -> {
          DoubleField u = coded(grid.doubles("u"));
          DoubleField v = grid.doubles("v");
          Stencil reads = shift(u, v, 1);
          Stencil writes = shift(v, u, 0);
          HaloExchange halo = HaloExchange.plan(u);
          halo.begin();
          reads.run(grid.interior());
          assertThatIllegalStateException()
              .isThrownBy(() -> reads.run(grid.owned()))
              .withMessageContaining("\"u\"");
          assertThatIllegalStateException()
              .isThrownBy(() -> writes.run(grid.owned()))
              .withMessageContaining("\"u\"");
          assertThatIllegalStateException().isThrownBy(reads::run).withMessageContaining("\"u\"");
          assertThatIllegalStateException().isThrownBy(writes::run).withMessageContaining("\"u\"");
          assertThatIllegalStateException()
              .isThrownBy(Sequence.of(writes)::run)
              .withMessageContaining("\"u\"");
          halo.end();
          grid.rim().forEach(reads::run);
          assertOwned(v, (i, j, k) -> code((i + 1) % 14, j, k));
        });
  }

  @Test
  void aSequenceRefusesANegativeCountAndFieldsThatCannotSwap() {
    onGrid(
        1,
        GRID,
        grid -> {
          DoubleField u = grid.doubles("u");
          Sequence sequence = Sequence.of(shift(u, grid.doubles("v"), 1));
          assertThatIllegalArgumentException().isThrownBy(() -> sequence.repeat(-1));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> sequence.thenSwap(u, grid.floats("f")).run());
        });
  }

  /** Returns the message of a job in which each rank is handed its number and two fields. */
  private static String failure(Disagreement job) {
    return assertThrows(
            RankFailedException.class,
            () ->
                onGrid(
                    2,
                    GRID,
                    grid ->
                        job.run(grid.communicator().rank(), grid.doubles("u"), grid.doubles("v"))))
        .getMessage();
  }

  private interface Disagreement {
    void run(int rank, DoubleField u, DoubleField v);
  }

  @Test
  void ranksThatReadDifferentGhosts() {
    assertThat(failure((rank, u, v) -> shift(u, v, 1 + rank).run())).contains("rank 0", "rank 1");
    assertThat(failure((rank, u, v) -> shift(u, v, 1 - 2 * rank).run()))
        .contains("rank 0", "rank 1");
    assertThat(failure((rank, u, v) -> (rank == 0 ? shift(u, v, 1) : shift(v, u, 1)).run()))
        .contains("\"u\"", "\"v\"");
  }

  @Test
  void aRankThatReadsNoGhostsWhileAnotherDoes() {
    assertThat(failure((rank, u, v) -> shift(u, v, rank).run())).contains("rank 0", "rank 1");
  }

  @Test
  void aRankThatAloneChangesAnOffset() {
    String message =
        failure(
            (rank, u, v) -> {
              int[] offset = {1};
              Stencil stencil = Stencil.of((i, j, k) -> v.set(i, j, k, u.get(i + offset[0], j, k)));
              stencil.run();
              offset[0] += rank;
              stencil.run();
            });
    assertThat(message).contains("rank 0", "rank 1");
  }

  @Test
  void ranksThatReduceDifferently() {
    assertThat(
            failure((rank, u, _) -> (rank == 0 ? Stencil.sum(u::get) : Stencil.max(u::get)).run()))
        .contains("rank 0", "rank 1");
    assertThat(
            failure((rank, u, _) -> (rank == 0 ? Stencil.min(u::get) : Stencil.max(u::get)).run()))
        .contains("rank 0", "rank 1");
  }

  @Test
  void ranksThatRepeatDifferently() {
    assertThat(failure((rank, u, v) -> Sequence.of(shift(u, v, 1)).thenSwap(u, v).repeat(2 + rank)))
        .contains("rank");
  }

  @Test
  void aLimitMustBeTheSameOnAllRanks() {
    onGrid(
        3,
        GRID,
        grid -> {
          DoubleField u = grid.doubles("u");
          Stencil inner = Stencil.within(grid.interior()).of((i, j, k) -> u.set(i, j, k, 1));
          assertThatIllegalArgumentException()
              .isThrownBy(inner::run)
              .withMessageContainingAll("ranks disagree", "within()");
        });
  }

  @Test
  void aBoxMustNotCutTheColumnsOfASweep() {
    onGrid(
        1,
        GRID,
        grid -> {
          DoubleField u = grid.doubles("u");
          Stencil count =
              Stencil.up(X).of((i, j, k) -> u.set(i, j, k, i == 0 ? 1 : u.get(i - 1, j, k) + 1));
          assertThatIllegalArgumentException()
              .isThrownBy(() -> count.run(grid.interior()))
              .withMessageContaining("whole columns");
          count.run(grid.owned());
          Cells.assertOwned(u, (i, _, _) -> i + 1);
        });
  }

  @Test
  void aFlagMustNotChangeTheCellsThatAreCovered() {
    onGrid(
        1,
        Grid.of(7, 5, 3),
        grid -> {
          DoubleField faces = grid.field("faces").staggered(X).doubles();
          DoubleField surface = grid.field("surface").axes(X).doubles();
          DoubleField u = grid.doubles("u");
          boolean[] on = {false};
          Stencil fill =
              Stencil.of(
                  (i, j, k) -> {
                    faces.set(i, j, k, 1);
                    if (on[0]) {
                      u.set(i, j, k, 1);
                    }
                  });
          StencilReduction total =
              Stencil.sum((i, j, k) -> surface.get(i) + (on[0] ? u.get(i, j, k) : 0));
          on[0] = true;
          for (Runnable call : List.<Runnable>of(fill::run, total::run)) {
            assertThatIllegalArgumentException()
                .isThrownBy(call::run)
                .withMessageContaining("would now cover");
          }
        });
  }

  @Test
  void aSumOfDifferencesBetweenFacesMustNameItsPoints() {
    onGrid(
        2,
        Grid.of(6, 4).halo(1),
        grid -> {
          DoubleField u = grid.field("u").staggered(X).doubles();
          u.owned().forEach((i, j, _) -> u.set(i, j, i));
          Stencil.Expression divergence = (i, j, _) -> u.get(i + 1, j) - u.get(i, j);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Stencil.sum(divergence))
              .withMessageContainingAll("6 cells", "7 faces", "within");
          assertThat(Stencil.within(grid.decomposition().domain()).sum(divergence).run())
              .isEqualTo(24);
        });
  }

  @Test
  void aFixedLevelMustBeOnEveryRank() {
    onGrid(
        2,
        Grid.of(3, 5, 40).halo(1).ranks(1, 1, 0),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField v = grid.doubles("v");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Stencil.of((i, j, k) -> v.set(i, j, k, u.get(i, j, 39))))
              .withMessageContainingAll("split over 2 ranks", "ranks()");
        });
  }

  @Test
  void anOutputThatOnlyTheSecondLiftingFindsMustHaveTheCells() {
    onGrid(
        1,
        Grid.of(7, 5, 3),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField v = grid.doubles("v");
          DoubleField faces = grid.field("faces").staggered(Axis.Z).doubles();
          Stencil.Body body =
              (i, j, k) -> {
                faces.set(i, j, k, 1);
                if (i >= 0) {
                  v.set(i, j, k, u.get(i, j, Math.max(k - 1, 0)));
                } else if (isOneOfMany(-i, -j, -k)) {
                  faces.set(i, j, k, 2);
                }
              };
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Stencil.of(body))
              .withMessageContaining("\"v\" at (i, j, k), which has other points along z");
        });
  }

  /** Uses up the regions of a body. */
  private static boolean isOneOfMany(int i, int j, int k) {
    int hits = 0;
    for (int d = 1; d <= 6; d++) {
      hits += (i == 2 * d ? 1 : 0) + (j == 2 * d ? 1 : 0) + (k == 2 * d ? 1 : 0);
    }
    return hits > 0;
  }
}
