package gcl.grid;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.grid.Boundary.even;
import static gcl.grid.Boundary.fixed;
import static gcl.grid.Boundary.gradient;
import static gcl.grid.Boundary.none;
import static gcl.grid.Boundary.odd;
import static gcl.grid.Boundary.perComponent;
import static gcl.grid.Boundary.zeroGradient;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.sun.management.ThreadMXBean;
import gcl.World;
import gcl.comm.Reduction;
import gcl.geometry.Halo;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Boundaries against values worked out by hand, and what is refused. */
class BoundaryTest {
  private static final Boundary HALF_AND_INDEX = Boundary.of((i, _, _, mirror) -> mirror / 2 + i);

  /** Three cells hold 10, 20, 30, and their four faces 10, 20, 30, 40. */
  static List<Arguments> lines() {
    return List.of(
        line(fixed(7), "7 7 10 20 30 7 7", "7 7 7 20 30 7 7 7"),
        line(zeroGradient(), "10 10 10 20 30 30 30", "10 10 10 20 30 40 40 40"),
        line(gradient(3), "4 7 10 20 30 33 36", "4 7 10 20 30 40 43 46"),
        line(even(), "20 10 10 20 30 30 20", "30 20 10 20 30 40 30 20"),
        line(odd(), "-20 -10 10 20 30 -30 -20", "-30 -20 0 20 30 0 -30 -20"),
        line(odd(1), "-18 -8 10 20 30 -28 -18", "-28 -18 1 20 30 1 -28 -18"),
        line(HALF_AND_INDEX, "8 4 10 20 30 18 14", "13 9 5 20 30 23 19 15"),
        line(none(), "0 0 10 20 30 0 0", "0 0 10 20 30 40 0 0"));
  }

  @ParameterizedTest
  @MethodSource("lines")
  void eachKindGivesTheDocumentedLine(Boundary boundary, double[] cells, double[] faces) {
    for (int ranks : new int[] {1, 3}) {
      on(
          ranks,
          Grid.of(3).halo(2),
          grid -> {
            DoubleField c = tens(grid.field("c").boundary(boundary));
            DoubleField f = tens(grid.field("f").staggered(X).boundary(boundary));
            HaloExchange.plan(c, f).exchange();
            c.allocated().forEach((i, _, _) -> assertThat(c.get(i)).isEqualTo(cells[i + 2]));
            f.allocated().forEach((i, _, _) -> assertThat(f.get(i)).isEqualTo(faces[i + 2]));
          });
    }
  }

  @Test
  void aMirrorFetchesWhatALopsidedHaloLacks() {
    on(
        3,
        Grid.of(3).halo(new Halo(3, 0, 0, 0, 0, 0)),
        grid -> {
          DoubleField u = tens(grid.field("u").boundary(odd()));
          HaloExchange.plan(u).exchange();
          double[] line = {-30, -20, -10, 10, 20, 30};
          u.allocated().forEach((i, _, _) -> assertThat(u.get(i)).isEqualTo(line[i + 3]));
        });
  }

  @Test
  void aMirrorWiderThanTheDomainGoesOnFromTheOtherWall() {
    on(
        1,
        Grid.of(2).halo(5),
        grid -> {
          DoubleField u = tens(grid.field("u").boundary(X, even(), odd()));
          HaloExchange.plan(u).exchange();
          assertThat(IntStream.range(-5, 7).mapToDouble(u::get).toArray())
              .containsExactly(-10, -10, -20, 20, 10, 10, 20, -20, -10, -10, -20, 20);
        });
  }

  @Test
  void theLaterAxisSettlesACorner() {
    on(
        1,
        Grid.of(3, 2).halo(1),
        grid -> {
          DoubleField u = grid.field("u").boundary(Y, odd()).boundary(fixed(5)).doubles();
          HaloExchange.plan(u).exchange();
          assertThat(List.of(u.get(-1, 0), u.get(-1, -1))).containsExactly(5.0, -5.0);
        });
  }

  @Test
  void aWallsPointsAreSetBeforeTheInteriorIsComputedAndItsGhostsInEnd() {
    on(
        2,
        Grid.of(8).halo(1),
        grid -> {
          double[] time = {1};
          DoubleField u =
              grid.field("u").staggered(X).boundary(Boundary.of((_, _, _, _) -> time[0])).doubles();
          HaloExchange halo = HaloExchange.plan(u);
          boolean first = grid.communicator().rank() == 0;
          halo.begin();
          assertThat(u.get(first ? 0 : 8)).isEqualTo(1);
          grid.communicator().barrier();
          halo.test();
          time[0] = 2;
          halo.end();
          assertThat(u.get(first ? -1 : 9)).isEqualTo(2);
        });
  }

  @Test
  void onlyASummingReverseExchangeTakesTheGhostsBeyondAWall() {
    on(
        3,
        Grid.of(3).halo(new Halo(3, 0, 0, 0, 0, 0)),
        grid -> {
          DoubleField u = grid.field("u").boundary(odd()).doubles();
          u.allocated().forEach((i, _, _) -> u.set(i, 1));
          HaloExchange halo = HaloExchange.plan(u);
          halo.accumulate(Reduction.SUM);
          // Cell i has 2 - i ghosts in the domain, and 3 - i mirror images that count negative.
          int own = grid.owned().x0();
          u.allocated().forEach((i, _, _) -> assertThat(u.get(i)).isEqualTo(i == own ? 0 : 1));
          u.allocated().forEach((i, _, _) -> u.set(i, i < 0 ? 9 : i == own ? 1 : 2));
          halo.accumulate(Reduction.MAX);
          assertThat(u.get(own)).isEqualTo(own == 2 ? 1 : 2);
        });
  }

  @Test
  void aStepAllocatesNothing() {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    on(
        1,
        Grid.of(7, 5).halo(2),
        grid -> {
          FieldSpec spec =
              grid.field("u").staggered(X).boundary(X, odd(), HALF_AND_INDEX).boundary(gradient(1));
          HaloExchange halo = HaloExchange.plan(spec.doubles(), spec.floats());
          long least = Long.MAX_VALUE;
          for (int round = 0; round < 50 && least > 0; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int step = 0; step < 100; step++) {
              halo.exchange();
              halo.begin();
              halo.end();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
          }
          assertThat(least).isZero();
        });
  }

  @Test
  void whatCannotBeMeantIsRefused() {
    refused(() -> perComponent(odd(), none()), "[odd, none]");
    refused(() -> perComponent(perComponent(odd(), even())), "one plain boundary");
    on(
        1,
        Grid.of(2, 5).periodic(Y).halo(3),
        grid -> {
          FieldSpec u = grid.field("u");
          refused(() -> u.boundary(Y, even()).doubles(), "\"u\"", "in y, which is periodic");
          refused(() -> u.axes(Y).boundary(X, even()).doubles(), "in x, an axis that it lacks");
          refused(
              () -> u.boundary(perComponent(odd(), even())).doubles(), "1 component(s)", "for 2");
          refused(() -> u.boundary(fixed(0.5)).ints(), "fixed(0.5)", "whole number");
          refused(() -> u.boundary(fixed(128)).bytes(), "fixed(128.0)");
          refused(
              () -> HaloExchange.plan(u.boundary(X, even(), none()).doubles()),
              "across all 2 points in x");
          DoubleField mixed = u.components(2).boundary(perComponent(odd(), gradient(1))).doubles();
          refused(() -> HaloExchange.plan(Ghosts.ALL.levels(X, -2, 0), mixed), "different lines");
          refused(() -> HaloExchange.plan(mixed, mixed), "in the exchange twice");
          HaloExchange halo = HaloExchange.plan(u.boundary(fixed(1)).doubles());
          refused(() -> halo.exchange(u.boundary(fixed(2)).doubles()), "fixed(2.0)", "fixed(1.0)");
          refused(() -> halo.exchange(u.doubles()), "planned for", "boundary fixed(1.0) in x");
          DoubleField vast = u.halo(Halo.of(100_000, 0, 0)).boundary(odd()).doubles();
          refused(() -> HaloExchange.plan(vast), "use a narrower one");
        });
    World.run(
        1,
        comm -> {
          try (Mesh mesh = Mesh.open(comm, new long[] {1, 2}, new long[0])) {
            refused(() -> mesh.field("u").boundary(even()).doubles(), "is on a mesh");
            refused(() -> mesh.field("u").staggered(X).doubles(), "is on a mesh");
          }
        });
  }

  private static Arguments line(Boundary boundary, String cells, String faces) {
    return arguments(boundary, numbers(cells), numbers(faces));
  }

  private static double[] numbers(String text) {
    return List.of(text.split(" ", -1)).stream().mapToDouble(Double::parseDouble).toArray();
  }

  private static DoubleField tens(FieldSpec spec) {
    DoubleField field = spec.doubles();
    field.owned().forEach((i, _, _) -> field.set(i, 10 * (i + 1)));
    return field;
  }

  private static void refused(ThrowingCallable call, String... words) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(words);
  }

  static void on(int ranks, GridSpec spec, Consumer<Grid> body) {
    World.run(
        ranks,
        comm -> {
          try (Grid grid = spec.open(comm)) {
            body.accept(grid);
          }
        });
  }
}
