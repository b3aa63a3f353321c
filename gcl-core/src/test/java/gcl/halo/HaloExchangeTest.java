package gcl.halo;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import gcl.World;
import gcl.geometry.Halo;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class HaloExchangeTest {
  @Test
  void bothNeighboursMayBeOneRank() {
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(8).periodic(X).halo(1).open(comm)) {
            DoubleField u = grid.doubles("u");
            grid.owned().forEach((i, _, _) -> u.set(i, i));
            HaloExchange.plan(u).exchange();
            assertThat(new double[] {u.get(grid.owned().x0() - 1), u.get(grid.owned().x1())})
                .containsExactly(comm.rank() == 0 ? new double[] {7, 4} : new double[] {3, 0});
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 1", "2, 2"})
  void aHaloWrapsRoundFewLongRowsSeveralTimes(int ranks, int rows) {
    World.run(
        ranks,
        comm -> {
          try (Grid grid =
              Grid.of(157, rows, 5)
                  .periodic(X, Y)
                  .halo(new Halo(2, 1, 3, 5, 0, 0))
                  .ranks(ranks, 1, 1)
                  .open(comm)) {
            DoubleField u = grid.doubles("u");
            grid.owned().forEach((i, j, k) -> u.set(i, j, k, 1 + i + 1000 * j + 10_000 * k));
            HaloExchange.plan(u).exchange();
            u.allocated()
                .forEach(
                    (i, j, k) ->
                        assertThat(u.get(i, j, k))
                            .isEqualTo(
                                1
                                    + Math.floorMod(i, 157)
                                    + 1000 * Math.floorMod(j, rows)
                                    + 10_000 * k));
          }
        });
  }

  @Test
  void eachFieldMayHaveGhostsOfItsOwn() {
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(9).periodic(X).halo(2).open(comm)) {
            DoubleField narrow = grid.doubles("narrow");
            DoubleField wide = grid.doubles("wide");
            var ghosts = new LinkedHashMap<DoubleField, Ghosts>();
            ghosts.put(narrow, Ghosts.ALL.lines(1));
            ghosts.put(wide, Ghosts.ALL);
            ghosts
                .keySet()
                .forEach(field -> grid.owned().forEach((i, _, _) -> field.set(i, 1 + i)));
            HaloExchange.plan(ghosts).exchange();
            int end = grid.owned().x1();
            assertThat(new double[] {narrow.get(end), narrow.get(end + 1), wide.get(end + 1)})
                .containsExactly(1 + end % 9, 0, 1 + (end + 1) % 9);
          }
        });
  }

  @Test
  void fewerLinesLeaveAxesWithoutGhostsAlone() {
    assertThat(Ghosts.ALL.lines(2).widths(new Halo(3, 3, 0, 3, 0, 0)))
        .isEqualTo(new Halo(2, 2, 0, 2, 0, 0));
  }

  /**
   * Rank 1 makes no library call at all until rank 0 has ended. A message needs calls, as under
   * MPI, so on that route it makes only ones that are not about the exchange.
   */
  @ParameterizedTest
  @EnumSource
  void endNeedsNoMoreOfANeighbourThanBegin(Route route) {
    var ended = new CompletableFuture<Double>();
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(8, 20_000).periodic(X).halo(2).ranks(2, 1).open(comm)) {
            DoubleField u = grid.doubles("u");
            grid.owned().forEach((i, j, _) -> u.set(i, j, i + j));
            HaloExchange halo = HaloExchange.plan(u);
            halo.pin(route);
            halo.begin();
            if (comm.rank() == 1) {
              while (route == Route.MESSAGES && !ended.isDone()) {
                assertThat(comm.tryProbe(0, 0)).isEmpty();
              }
              assertThat(ended.orTimeout(60, TimeUnit.SECONDS).join()).isEqualTo(7 + 19_999);
            }
            halo.end();
            ended.complete(comm.rank() == 0 ? u.get(-1, 19_999) : 0);
          }
        });
  }

  /** Five chunks go one way and two or none the other, so the slots' laps differ in each step. */
  @ParameterizedTest
  @EnumSource
  void manyChunksArriveInBothFormsHoweverLopsided(Route route) {
    for (int plus : new int[] {0, 1}) {
      World.run(
          2,
          comm -> {
            var widths = new Halo(3, plus, 0, 0, 0, 0);
            try (Grid grid = Grid.of(9, 61, 101).halo(widths).ranks(2, 1, 1).open(comm)) {
              DoubleField u = grid.doubles("u");
              HaloExchange halo = HaloExchange.plan(u);
              halo.pin(route);
              for (int step = 1; step <= 5; step++) {
                int salt = step;
                grid.owned().forEach((i, j, k) -> u.set(i, j, k, code(salt, i, j, k)));
                if (step % 3 == 0) {
                  halo.begin();
                  halo.end();
                } else {
                  halo.exchange();
                }
                long[] wrong = {0};
                grid.owned()
                    .grow(widths)
                    .intersect(u.domain())
                    .forEach(
                        (i, j, k) -> wrong[0] += u.get(i, j, k) == code(salt, i, j, k) ? 0 : 1);
                assertThat(wrong[0]).as("step %d", step).isZero();
              }
            }
          });
    }
  }

  private static double code(int step, int i, int j, int k) {
    return ((step * 1000.0 + k) * 100 + j) * 10 + i;
  }

  @ParameterizedTest
  @EnumSource
  void aStepAllocatesNothing(Route route) {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(14, 5, 3).periodic(X, Y, Z).halo(1).ranks(2, 1, 1).open(comm)) {
            DoubleField u = grid.doubles("u");
            GridField[] other = {grid.doubles("v")};
            HaloExchange halo = HaloExchange.plan(u);
            halo.pin(route);
            long least = Long.MAX_VALUE; // loading and compiling classes allocates now and then
            for (int batch = 0; batch < 30; batch++) {
              long before = threads.getCurrentThreadAllocatedBytes();
              for (int step = 0; step < 100; step++) {
                halo.exchange();
                halo.exchange(other);
                halo.begin(u);
                halo.test();
                halo.end();
              }
              least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
          }
        });
  }

  @Test
  void countersFollowTheSteps() {
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(14, 5).periodic(X, Y).halo(1).ranks(2, 1).open(comm)) {
            HaloExchange halo =
                HaloExchange.plan(Ghosts.FACES, grid.doubles("u"), grid.floats("v"));
            halo.exchange();
            halo.resetCounters();
            halo.exchange();
            halo.begin();
            halo.end();
            Counters c = halo.counters();
            assertThat(halo.messageSizes()).isEqualTo(Map.of(1 - comm.rank(), 120L));
            assertThat(
                    new long[] {
                      c.steps(), c.bytesSent(), c.bytesReceived(), c.bytesLocal(), c.messagesSent()
                    })
                .containsExactly(2, 240, 240, 336, 2);
            assertThat(c.pack()).isPositive();
            assertThat(c.unpack()).isPositive();
            assertThat(c.send()).isEqualTo(Duration.ZERO);
          }
        });
  }

  @Test
  void aSettingPinsTheRouteWhereItCanServe() {
    Jobs.onThreads(
        2,
        Settings.DEFAULTS.with(Setting.ROUTE, "straight", "GCL_ROUTE"),
        comm -> {
          try (Arena arena = Arena.ofConfined();
              Grid grid = Grid.of(9).halo(1).open(comm)) {
            HaloExchange own = HaloExchange.plan(grid.doubles("u"));
            assertThat(own.route()).isEqualTo(Route.STRAIGHT);
            assertThat(own.describe()).contains("pinned by GCL_ROUTE");
            HaloExchange confined =
                HaloExchange.plan(grid.field("v").in(arena.allocate(99)).doubles());
            assertThat(confined.route()).isEqualTo(Route.BUFFERS);
            assertThat(confined.describe()).contains("cannot reach each other's fields");
          }
        });
  }

  @Test
  void tuningThatHasNoChoiceKeepsTheReasonForTheRoute() {
    Jobs.onThreads(
        2,
        Settings.DEFAULTS.with(Setting.SHARED_MEMORY, "off", "the test"),
        comm -> {
          try (Grid grid = Grid.of(12, 7).halo(1).open(comm)) {
            HaloExchange halo = HaloExchange.plan(grid.doubles("u"));
            halo.tune();

            assertThat(halo.describe()).contains("shared memory is off; tuning kept it");
          }
        });
  }

  @Test
  void tuningKeepsTheCellsAndIsRemembered() {
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(12, 3001).periodic(X, Y).halo(3).ranks(2, 1).open(comm)) {
            DoubleField u = grid.doubles("u");
            grid.owned().forEach((i, j, _) -> u.set(i, j, i + 12 * j));
            HaloExchange halo = HaloExchange.plan(u);
            halo.tune();
            u.allocated()
                .forEach(
                    (i, j, _) ->
                        assertThat(u.get(i, j))
                            .isEqualTo(Math.floorMod(i, 12) + 12 * Math.floorMod(j, 3001)));
            assertThat(halo.counters().steps()).isZero();
            assertThat(halo.describe())
                .contains("tuning")
                .isEqualTo(HaloExchange.plan(grid.doubles("v")).describe());
            halo.begin();
            halo.end();
            halo.tune();
            assertThat(u.get(grid.owned().x0() - 3, -3))
                .isEqualTo(Math.floorMod(grid.owned().x0() - 3, 12) + 12 * 2998);
            assertThat(HaloExchange.plan(grid.floats("w")).describe()).doesNotContain("tuning");
          }
        });
  }

  @Test
  @Tag("slow")
  void fortyThousandExchangesLeaveNothingBehind() {
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(6).periodic(X).halo(1).open(comm)) {
            DoubleField u = grid.doubles("u");
            long early = 0;
            for (int n = 0; n < 40_000; n++) {
              try (HaloExchange halo = HaloExchange.plan(u)) {
                halo.pin(Route.MESSAGES);
                halo.exchange();
              }
              early = n == 1000 ? liveHeap() : early;
            }
            assertThat(GroupCommunicator.of(comm).context().tags().take()).isLessThan(5);
            assertThat(liveHeap()).isLessThan(early + (8 << 20));
          }
        });
  }

  @Test
  @Tag("slow")
  void aFieldMayPassTwoBillionCellsAndItsFaceTwoGibibytes() {
    int side = 46_400;
    World.run(
        2,
        comm -> {
          try (Grid grid =
              Grid.of(side, side, 2).halo(new Halo(0, 0, 0, 0, 0, 1)).ranks(1, 1, 2).open(comm)) {
            var u = grid.field("u").bytes();
            HaloExchange halo = HaloExchange.plan(u);
            byte value = 0;
            for (Route route : new Route[] {Route.RING, Route.STRAIGHT}) {
              u.set(side - 1, side - 1, comm.rank(), (byte) (++value * comm.rank()));
              halo.pin(route);
              halo.exchange();
              assertThat(u.get(side - 1, side - 1, 1)).isEqualTo(value);
            }
          }
        });
  }

  /** The second collection takes what the first one's cleaners let go. */
  private static long liveHeap() {
    System.gc();
    LockSupport.parkNanos(200_000_000);
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
