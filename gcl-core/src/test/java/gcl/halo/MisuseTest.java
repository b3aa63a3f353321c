package gcl.halo;

import static gcl.geometry.Axis.X;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import gcl.World;
import gcl.error.RankFailedException;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.internal.runtime.GroupCommunicator;
import java.lang.foreign.Arena;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Wrong use throws, says what to do, and neither hangs nor crashes. */
class MisuseTest {
  private static final GridSpec GRID = Grid.of(8, 9001).periodic(X).halo(2).ranks(2, 1);

  private static void onTwoRanks(BiConsumer<Grid, DoubleField> body) {
    World.run(
        2,
        comm -> {
          try (Grid grid = GRID.open(comm)) {
            body.accept(grid, grid.doubles("qv"));
          }
        });
  }

  @Test
  void callsOutOfOrder() {
    onTwoRanks(
        (grid, u) -> {
          HaloExchange halo = HaloExchange.plan(u);
          assertThatIllegalStateException()
              .isThrownBy(halo::end)
              .withMessageContaining("call begin() first");
          assertThatIllegalStateException()
              .isThrownBy(halo::test)
              .withMessageContaining("call begin() first");
          halo.begin();
          for (Runnable call :
              new Runnable[] {
                halo::begin, halo::exchange, halo::tune, halo::close, u::close, grid::close
              }) {
            assertThatIllegalStateException()
                .isThrownBy(call::run)
                .withMessageContaining("call end()");
          }
          halo.end();
          halo.close();
          assertThatIllegalStateException()
              .isThrownBy(halo::exchange)
              .withMessageContaining("is closed");
        });
  }

  @Test
  void fieldsThatDoNotFit() {
    onTwoRanks(
        (grid, u) -> {
          HaloExchange halo = HaloExchange.plan(u);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> HaloExchange.plan(Ghosts.ALL.lines(3), u))
              .withMessage(
                  "rank %d: field \"qv\" has 2 ghost lines in x but the exchange asks for 3; allocate it with halo(3)",
                  grid.communicator().rank());
          assertThatIllegalArgumentException()
              .isThrownBy(HaloExchange::plan)
              .withMessageContaining("at least one");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> halo.begin(u, u))
              .withMessageContaining("got 2");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> halo.begin(grid.floats("v")))
              .withMessageContainingAll("float", "double");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> halo.begin(grid.field("v").halo(1).doubles()))
              .withMessageContaining("halo (1, 1, 0)");
          double[] array = new double[(int) u.layout().length()];
          assertThatIllegalArgumentException()
              .isThrownBy(() -> halo.begin(grid.field("v").in(array).doubles()))
              .withMessageContaining("the user's");
          try (Grid twin = GRID.open(grid.communicator())) {
            DoubleField stranger = twin.doubles("v");
            assertThatIllegalArgumentException()
                .isThrownBy(() -> halo.begin(stranger))
                .withMessageContaining("another grid");
            assertThatIllegalArgumentException()
                .isThrownBy(() -> HaloExchange.plan(u, stranger))
                .withMessageContaining("another grid");
          }
          halo.exchange();
          u.close();
          assertThatIllegalStateException()
              .isThrownBy(halo::exchange)
              .withMessageContaining("\"qv\" is closed");
        });
  }

  @ParameterizedTest
  @EnumSource
  void anArenaClosedInFlight(Route route) {
    assertThatExceptionOfType(RankFailedException.class)
        .isThrownBy(
            () ->
                onTwoRanks(
                    (grid, u) -> {
                      Arena arena = Arena.ofConfined();
                      HaloExchange halo =
                          HaloExchange.plan(
                              grid.field("v").in(arena.allocate(u.segment().byteSize())).doubles());
                      halo.pin(route);
                      halo.begin();
                      arena.close();
                      halo.end();
                    }))
        .withCauseInstanceOf(IllegalStateException.class);
  }

  @ParameterizedTest
  @EnumSource
  void aRankThatThrowsInFlightEndsTheJob(Route route) {
    var own = new ArithmeticException("blown up");
    assertThatExceptionOfType(RankFailedException.class)
        .isThrownBy(
            () ->
                onTwoRanks(
                    (grid, u) -> {
                      HaloExchange halo = HaloExchange.plan(u);
                      halo.pin(route);
                      for (int step = 0; step < 9; step++) {
                        halo.begin();
                        if (step == 3 && grid.communicator().rank() == 1) {
                          throw own;
                        }
                        halo.end();
                      }
                    }))
        .satisfies(failure -> assertThat(failure.getCause()).isSameAs(own));
  }

  @Test
  void aRefusedCloseClosesNothing() {
    onTwoRanks(
        (grid, u) -> {
          HaloExchange halo = HaloExchange.plan(u);
          DoubleField later = grid.doubles("later");
          later.set(grid.owned().x0(), 9000, 7.0);
          halo.begin();
          assertThatIllegalStateException().isThrownBy(grid::close);
          halo.end();
          assertThat(later.get(grid.owned().x0(), 9000)).isEqualTo(7);
        });
  }

  @Test
  void aCopyThatFailsInAnotherWaitFailsItsOwnExchange() {
    World.run(
        1,
        comm -> {
          try (Arena arena = Arena.ofConfined();
              Grid grid = Grid.of(4).periodic(X).halo(1).open(comm)) {
            HaloExchange halo = HaloExchange.plan(grid.field("u").in(arena.allocate(48)).doubles());
            halo.begin();
            var elsewhere =
                CompletableFuture.runAsync(
                    GroupCommunicator.of(comm).context().progress()::advance);
            assertThatExceptionOfType(CompletionException.class).isThrownBy(elsewhere::join);
            assertThatExceptionOfType(WrongThreadException.class).isThrownBy(halo::end);
            assertThatIllegalStateException()
                .isThrownBy(halo::exchange)
                .withMessageContaining("failed before");
          }
        });
  }

  @Test
  void ranksThatPlanOnDifferentlySplitGrids() {
    World.run(
        2,
        comm -> {
          GridSpec line = Grid.of(8).periodic(X).halo(1);
          try (Grid a = line.split(X, 2, 6).open(comm);
              Grid b = line.split(X, 6, 2).open(comm)) {
            assertThatIllegalArgumentException()
                .isThrownBy(() -> HaloExchange.plan((comm.rank() == 0 ? a : b).doubles("u")))
                .withMessageContaining("ranks disagree: rank 0 has the split");
          }
        });
  }

  @Test
  void anotherKindOfUsersMemoryIsNamed() {
    onTwoRanks(
        (grid, u) -> {
          HaloExchange halo =
              HaloExchange.plan(
                  grid.field("v").in(new double[(int) u.layout().length()]).doubles());
          assertThatIllegalArgumentException()
              .isThrownBy(() -> halo.begin(grid.field("w").in(u.segment()).doubles()))
              .withMessageContainingAll("native segment", "double[]");
        });
  }

  @Test
  void aMissingCallIsNamed() {
    assertThatExceptionOfType(RankFailedException.class)
        .isThrownBy(
            () ->
                onTwoRanks(
                    (grid, u) -> {
                      HaloExchange halo = HaloExchange.plan(u);
                      if (grid.communicator().rank() == 0) {
                        halo.exchange();
                      }
                      grid.communicator().barrier();
                    }))
        .withMessageContaining(
            "rank 0 waits for rank 1 in exchange() of the exchange of \"qv\", step 1");
  }

  @Test
  void anExchangeThatOutlivesItsJob() {
    var escaped = new AtomicReference<HaloExchange>();
    World.run(2, comm -> escaped.set(HaloExchange.plan(GRID.open(comm).doubles("u"))));
    assertThatIllegalStateException()
        .isThrownBy(escaped.get()::exchange)
        .withMessageContaining("job had ended");
  }
}
