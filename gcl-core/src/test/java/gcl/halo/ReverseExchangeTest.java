package gcl.halo;

import static gcl.comm.Reduction.MAX;
import static gcl.comm.Reduction.SUM;
import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.sun.management.ThreadMXBean;
import gcl.World;
import gcl.grid.Boundary;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.IntField;
import gcl.grid.Mesh;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class ReverseExchangeTest {
  @Test
  void twoCellsWithThreeLinesOfOnesBecomeFour() {
    World.run(
        1,
        comm -> {
          try (Grid grid = Grid.of(2).periodic(X).halo(3).open(comm)) {
            DoubleField u = grid.doubles("u");
            u.allocated().forEach((i, _, _) -> u.set(i, 1));
            HaloExchange.plan(u).accumulate(SUM);
            u.allocated()
                .forEach((i, _, _) -> assertThat(u.get(i)).isEqualTo(i == 0 || i == 1 ? 4 : 1));
          }
        });
  }

  @Test
  void tuningChangesNoCell() {
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(14, 5).periodic(X, Y).halo(1).ranks(2, 1).open(comm)) {
            IntField u = grid.field("u").ints();
            u.allocated().forEach((i, j, _) -> u.set(i, j, 1));
            HaloExchange back = HaloExchange.plan(u).reverse(SUM);
            back.tune();
            u.allocated().forEach((i, j, _) -> assertThat(u.get(i, j)).isOne());
            back.exchange();
            assertThat(u.get(u.owned().x0(), 0)).isEqualTo(4);
            Counters counters = back.counters();
            assertThat(counters.bytesSent()).isEqualTo(14 * Integer.BYTES);
            assertThat(counters.bytesLocal()).isEqualTo(14 * Integer.BYTES);
          }
        });
  }

  @Test
  void stepsOfBoxesAndListsAllocateNothing() {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    World.run(
        2,
        comm -> {
          long own = 3L * comm.rank();
          try (Grid grid = Grid.of(14, 5).periodic(X, Y).halo(1).ranks(2, 1).open(comm);
              Mesh mesh =
                  Mesh.open(comm, new long[] {own, own + 1, own + 2}, new long[] {5, 0, 3, 2})) {
            HaloExchange boxes = HaloExchange.plan(grid.doubles("u"));
            HaloExchange lists = HaloExchange.plan(mesh.doubles("v"));
            long least = Long.MAX_VALUE; // loading and compiling classes allocates now and then
            for (int batch = 0; batch < 30; batch++) {
              long before = threads.getCurrentThreadAllocatedBytes();
              for (int step = 0; step < 50; step++) {
                boxes.accumulate(SUM);
                lists.exchange();
                lists.reverse(MAX).begin();
                lists.reverse(MAX).end();
              }
              least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
          }
        });
  }

  @Test
  void ranksThatDisagreeOnTheReductionAllFail() {
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(8).halo(1).open(comm)) {
            HaloExchange halo = HaloExchange.plan(grid.doubles("u"));
            assertThatIllegalArgumentException()
                .isThrownBy(() -> halo.accumulate(comm.rank() == 0 ? SUM : MAX))
                .withMessageContainingAll("with SUM", "with MAX");
          }
        });
  }

  @Test
  void aFieldThatWouldBeChangedTwiceIsRefused() {
    World.run(
        1,
        comm -> {
          try (Grid grid = Grid.of(8).halo(1).open(comm)) {
            DoubleField u = grid.doubles("u");
            HaloExchange back = HaloExchange.plan(u, grid.doubles("v")).reverse(SUM);
            assertThatIllegalArgumentException()
                .isThrownBy(() -> back.exchange(u, u))
                .withMessageContaining("\"u\" is named twice");
            back.exchange();

            DoubleField a = grid.field("a").boundary(X, Boundary.fixed(1)).doubles();
            DoubleField b = grid.field("b").boundary(X, Boundary.fixed(1)).doubles();
            assertThatIllegalArgumentException()
                .isThrownBy(() -> HaloExchange.plan(a, b).begin(b, b))
                .withMessageContaining("\"b\" is named twice");
          }
        });
  }

  @Test
  void itLivesAndClosesWithTheExchangeThatItCameFrom() {
    World.run(
        1,
        comm -> {
          try (Grid grid = Grid.of(8).periodic(X).halo(1).open(comm)) {
            HaloExchange halo = HaloExchange.plan(grid.doubles("u"));
            HaloExchange closed = halo.reverse(SUM);
            closed.close();
            HaloExchange back = halo.reverse(SUM);
            assertThat(back).isNotSameAs(closed).isSameAs(halo.reverse(SUM));
            assertThatIllegalStateException()
                .isThrownBy(() -> back.reverse(SUM))
                .withMessageContaining("has no reverse");
            back.begin();
            assertThatIllegalStateException()
                .isThrownBy(halo::close)
                .withMessageContaining("the reverse exchange of \"u\" has begun and not ended");
            back.end();
            halo.close();
            assertThatIllegalStateException()
                .isThrownBy(back::exchange)
                .withMessageContaining("is closed");
          }
        });
  }
}
