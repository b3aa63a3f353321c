package gcl.halo;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gcl.comm.Communicator;
import gcl.comm.RankProgram;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.error.RankFailedException;
import gcl.geometry.Box;
import gcl.global.Grids;
import gcl.global.Redistribution;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.IntField;
import gcl.grid.Mesh;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the checking mode poisons and refuses, and what it must leave alone. */
class CheckingTest {
  private static final Settings ON = Settings.DEFAULTS.with(Setting.CHECKING, "on", "the test");
  private static final GridSpec GRID = Grid.of(14, 5, 3).periodic(X, Y).halo(2).ranks(2, 1, 1);

  private static void onGrid(Settings settings, BiConsumer<Grid, DoubleField> body) {
    Jobs.onThreads(
        2,
        settings,
        comm -> {
          try (Grid grid = GRID.open(comm)) {
            DoubleField u = grid.doubles("u");
            write(u, u.owned(), 1);
            body.accept(grid, u);
          }
        });
  }

  private static double value(int i, int j, int k, int step) {
    return 1000 * step + 100 * k + 14 * Math.floorMod(j, 5) + Math.floorMod(i, 14);
  }

  private static void write(DoubleField u, Box box, int step) {
    box.forEach((i, j, k) -> u.set(i, j, k, value(i, j, k, step)));
  }

  private static Throwable failure(Runnable job) {
    return assertThrows(RankFailedException.class, job::run);
  }

  private static Throwable failure(RankProgram program) {
    return failure(() -> Jobs.onThreads(2, ON, program));
  }

  @Test
  void ghostsThatAnExchangeLeavesStaleArePoisonedAtEveryStep() {
    onGrid(
        ON,
        (_, u) -> {
          HaloExchange faces = HaloExchange.plan(Ghosts.FACES.lines(1), u);
          int x0 = u.owned().x0();
          HaloExchange.plan(u).exchange();
          faces.exchange();
          assertThat(u.get(x0 - 2, -1, 0)).as("still right").isEqualTo(value(x0 - 2, -1, 0, 1));
          for (int step = 2; step < 4; step++) {
            write(u, u.owned(), step);
            faces.exchange();
            assertThat(u.get(x0 - 1, 0, 0)).isEqualTo(value(x0 - 1, 0, 0, step));
            assertThat(u.get(x0 - 2, 0, 0)).as("the second line").isNaN();
            assertThat(u.get(x0 - 1, -1, 0)).as("a corner").isNaN();
            assertThat(u.get(x0, 0, -1)).as("beyond a wall").isZero();
          }
        });
  }

  @Test
  void integersArePoisonedTooAndNothingIsWithTheModeOff() {
    for (Settings settings : List.of(ON, Settings.DEFAULTS)) {
      onGrid(
          settings,
          (grid, _) -> {
            IntField mask = grid.field("mask").ints();
            mask.owned().forEach((i, j, k) -> mask.set(i, j, k, 1));
            HaloExchange.plan(Ghosts.FACES, mask).exchange();
            assertThat(mask.get(mask.owned().x1(), 5, 0))
                .isEqualTo(settings.equals(ON) ? Integer.MIN_VALUE : 0);
          });
    }
  }

  @Test
  void ghostsThatTheSolverOrAnotherExchangeFilledAreKept() {
    onGrid(
        ON,
        (_, u) -> {
          int x0 = u.owned().x0();
          u.set(x0 - 1, -1, 0, -7);
          HaloExchange alongX = HaloExchange.plan(Ghosts.ALL.along(X), u);
          HaloExchange alongY = HaloExchange.plan(Ghosts.ALL.along(Y), u);
          HaloExchange top = HaloExchange.plan(Ghosts.FACES.levels(Z, 2, 3), u);
          alongX.begin();
          alongY.begin();
          alongX.end();
          alongY.end();
          write(u, u.owned().with(Z, 2, 3), 2);
          top.exchange();
          assertThat(u.get(x0 - 1, -1, 0)).isEqualTo(-7);
          assertThat(u.get(x0 - 2, 0, 1)).isEqualTo(value(x0 - 2, 0, 1, 1));
          assertThat(u.get(x0, -2, 1)).isEqualTo(value(x0, -2, 1, 1));
          assertThat(u.get(x0, -2, 2)).isEqualTo(value(x0, -2, 2, 2));
        });
  }

  @ParameterizedTest
  @EnumSource
  void ghostsInFlightArePoisonedAndBeginWaitsForNobody(Route route) {
    onGrid(
        ON,
        (grid, u) -> {
          HaloExchange halo = HaloExchange.plan(u);
          halo.pin(route);
          halo.exchange();
          Communicator comm = grid.communicator();
          int ghost = u.owned().x1();
          if (comm.rank() == 0) {
            halo.begin();
            assertThat(u.segment().getAtIndex(JAVA_DOUBLE, u.layout().index(ghost, 0, 0))).isNaN();
            comm.send(1, 0, Span.of(new int[1]));
          } else {
            comm.receive(0, 0, Span.of(new int[1]));
            halo.begin();
          }
          halo.end();
          GhostCheck.verify(u);
        });
  }

  @Test
  void anOwnedCellThatIsWrittenInFlightIsNamed() {
    onGrid(
        ON,
        (grid, u) -> {
          HaloExchange halo = HaloExchange.plan(u);
          halo.begin();
          if (grid.owned().contains(10, 2, 1)) {
            u.set(10, 2, 1, 0.5);
            assertThatIllegalStateException()
                .isThrownBy(halo::end)
                .withMessageStartingWith(
                    "rank 1: field \"u\" was written between begin() and end(): the owned cell"
                        + " (10, 2, 1) went from 1138.0 to 0.5");
          } else {
            halo.end();
          }
        });
  }

  @Test
  void aReverseExchangeKeepsItsGhostsAndGuardsThem() {
    onGrid(
        ON,
        (_, u) -> {
          u.allocated().forEach((i, j, k) -> u.set(i, j, k, 1));
          HaloExchange reverse = HaloExchange.plan(u).reverse(Reduction.SUM);
          int x0 = u.owned().x0();
          reverse.begin();
          reverse.end();
          assertThat(u.get(x0, 0, 0)).isEqualTo(4);
          assertThat(u.get(x0 - 1, 0, 0)).isEqualTo(1);
          reverse.begin();
          u.segment().setAtIndex(JAVA_DOUBLE, u.layout().index(x0 - 1, 0, 0), 2);
          assertThatIllegalStateException()
              .isThrownBy(reverse::end)
              .withMessageContaining("the ghost (%d, 0, 0) went from 1.0 to 2.0", x0 - 1);
        });
  }

  @Test
  void aMeshIsCheckedAsAGridIs() {
    Jobs.onThreads(
        2,
        ON,
        comm -> {
          long own = 10L * comm.rank();
          long[] needed = {12 - own, 10 - own};
          try (Mesh mesh = Mesh.open(comm, new long[] {own, own + 1, own + 2}, needed)) {
            DoubleField u = mesh.doubles("u");
            u.owned().forEach((i, _, _) -> u.set(i, (double) mesh.id(i) + 1));
            assertThatIllegalStateException()
                .isThrownBy(() -> GhostCheck.verify(u))
                .withMessageContainingAll("0.0 in the ghost (3)", "rank 1 has 13.0", "4 ghosts");
            HaloExchange halo = HaloExchange.plan(u);
            halo.exchange();
            GhostCheck.verify(u);
            halo.begin();
            u.set(1, -1.0);
            assertThatIllegalStateException()
                .isThrownBy(halo::end)
                .withMessageContaining("the owned cell (1)");
          }
        });
  }

  @Test
  void exchangesMayEndInAnyOrderWithAReductionBetween() {
    onGrid(
        ON,
        (grid, u) -> {
          DoubleField v = grid.doubles("v");
          write(v, v.owned(), 2);
          List<HaloExchange> both = List.of(HaloExchange.plan(u), HaloExchange.plan(v));
          Communicator comm = grid.communicator();
          both.forEach(HaloExchange::begin);
          if (comm.rank() == 0) {
            both.forEach(HaloExchange::end);
            comm.barrier();
          } else {
            comm.barrier();
            both.reversed().forEach(HaloExchange::end);
          }
          GhostCheck.verify(u, v);
        });
  }

  @Test
  void redistributionsAreComparedLikeExchanges() {
    onGrid(ON, (grid, u) -> gather(grid, u, u));
    BiConsumer<Grid, DoubleField> swapped =
        (grid, u) -> gather(grid, u, grid.communicator().rank() == 0 ? u : grid.doubles("v"));
    assertThat(failure(() -> onGrid(ON, swapped)))
        .hasMessageContainingAll("rank 0 calls run() of \"u\"", "1 calls run() of \"v\"");
  }

  private static void gather(Grid grid, DoubleField planned, DoubleField source) {
    try (Grid one = Grids.onRank(grid, 0).open(grid.communicator())) {
      DoubleField all = one.doubles("all");
      Redistribution.plan(planned, all).run(source, all);
      all.owned().forEach((i, j, k) -> assertThat(all.get(i, j, k)).isEqualTo(value(i, j, k, 1)));
    }
  }

  @Test
  void callsThatDifferBetweenRanksAreNamed() {
    BiConsumer<Grid, DoubleField> swappedFields =
        (grid, u) -> {
          DoubleField v = grid.doubles("v");
          HaloExchange.plan(u).exchange(grid.communicator().rank() == 0 ? u : v);
        };
    assertThat(failure(() -> onGrid(ON, swappedFields)))
        .hasMessageContainingAll("rank 0 calls exchange() of \"u\"", "1 calls exchange() of \"v\"");
    BiConsumer<Grid, DoubleField> mixedForms =
        (grid, u) -> {
          HaloExchange halo = HaloExchange.plan(u);
          if (grid.communicator().rank() == 0) {
            halo.begin();
            halo.end();
          } else {
            halo.exchange();
          }
        };
    assertThat(failure(() -> onGrid(ON, mixedForms)))
        .hasMessageContainingAll("rank 0 calls begin()", "rank 1 calls exchange()");
    BiConsumer<Grid, DoubleField> barrierOnEitherSide =
        (grid, u) -> {
          HaloExchange halo = HaloExchange.plan(u);
          List<Runnable> calls = List.of(halo::begin, grid.communicator()::barrier);
          (grid.communicator().rank() == 0 ? calls : calls.reversed()).forEach(Runnable::run);
          halo.end();
        };
    assertThat(failure(() -> onGrid(ON, barrierOnEitherSide)))
        .hasMessageContainingAll("after barrier", "in the same order");
  }

  @Test
  void whatIsNeverClosedIsNamedWithItsLine() {
    RankProgram leaky =
        comm -> {
          GRID.open(comm).doubles("u");
          comm.duplicate();
        };
    Jobs.onThreads(2, Settings.DEFAULTS, leaky);
    assertThat(failure(leaky))
        .hasMessageFindingMatch(
            "never closed a grid.* from CheckingTest.java:\\d+, a communicator from CheckingTest");
  }

  @Test
  void verifyNamesTheFirstStaleGhostOnAllRanksAndChangesNothing() {
    onGrid(
        Settings.DEFAULTS,
        (grid, u) -> {
          HaloExchange.plan(Ghosts.FACES, u).exchange();
          GhostCheck.verify(Ghosts.FACES, u);
          if (grid.owned().contains(7, 2, 1)) {
            u.set(7, 2, 1, 0.5);
          }
          for (int again = 0; again < 2; again++) {
            assertThatIllegalStateException()
                .isThrownBy(() -> GhostCheck.verify(Ghosts.FACES, u))
                .withMessageStartingWith(
                    "rank 0: field \"u\" has 1135.0 in the ghost (7, 2, 1), but its owner on rank"
                        + " 1 has 0.5; no other ghost is stale");
          }
          // Two ranks have four corners of 2 x 2 x 3 cells each.
          assertThatIllegalStateException()
              .isThrownBy(() -> GhostCheck.verify(u))
              .withMessageContaining("97 ghosts are stale");
        });
  }
}
