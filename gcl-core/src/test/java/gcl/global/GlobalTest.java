package gcl.global;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.sun.management.ThreadMXBean;
import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import gcl.halo.HaloExchange;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Uses and misuses that the random cases of GlobalPropertyTest do not draw. */
class GlobalTest {
  @Test
  void aSumMayRunWhileAnExchangeIsOpen() {
    onThreeRanks(
        (_, u) -> {
          HaloExchange halo = HaloExchange.plan(u);
          halo.begin();
          assertThat(Global.sum(u)).isEqualTo(104 * 105 / 2);
          halo.end();
          assertThat(Global.max(u)).isEqualTo(new CellValue(104, 6, 4, 2, 0));
          Selection plane = Global.of(u).within(new Box(1, 9, 0, 5, 0, 3));
          assertThat(plane.within(new Box(0, 9, 0, 5, 2, 3)).min())
              .isEqualTo(new CellValue(71, 1, 0, 2, 0));
        });
  }

  @Test
  void anOpenRedistributionLetsItsSourceBeReadAndHoldsItsTarget() {
    onThreeRanks(
        (comm, u) -> {
          try (Grid whole = Grids.onRank(u.grid(), 1).open(comm)) {
            DoubleField all = whole.doubles("all");
            Redistribution gather = Redistribution.plan(u, all);
            HaloExchange halo = HaloExchange.plan(u);
            gather.begin();
            assertThat(Global.sum(u)).isEqualTo(104 * 105 / 2);
            List<Runnable> misuses =
                new ArrayList<>(
                    List.of(
                        halo::begin,
                        gather::run,
                        gather::close,
                        whole::close,
                        () -> Global.sum(all)));
            u.owned().forEach((i, j, k) -> misuses.add(() -> u.set(i, j, k, u.get(i, j, k))));
            all.owned().forEach((i, j, k) -> misuses.add(() -> all.get(i, j, k)));
            for (Runnable misuse : misuses) {
              assertThatIllegalStateException()
                  .isThrownBy(misuse::run)
                  .withMessageContaining("call end()");
            }
            while (!gather.test()) {
              Thread.onSpinWait();
            }
            gather.end();
            all.owned()
                .forEach((i, j, k) -> assertThat(all.get(i, j, k)).isEqualTo(i + 7 * j + 35 * k));
            halo.exchange();
          }
        });
  }

  @Test
  void binsFillUpInTheMiddleOfARow() {
    World.run(
        2,
        comm -> {
          try (Grid grid = Grid.of(3001, 7).halo(1).open(comm)) {
            DoubleField u = grid.doubles("u");
            DoubleField v = grid.field("v").axes(Y, X).doubles();
            double value = Math.nextUp(-2.0);
            u.owned().forEach((i, j, _) -> u.set(i, j, value));
            v.owned().forEach((i, j, _) -> v.set(i, j, 0.5));
            assertThat(Global.sum(u)).isEqualTo(21_007 * value);
            assertThat(Global.norm1(u)).isEqualTo(21_007 * -value);
            assertThat(Global.dot(u, v)).isEqualTo(21_007 * value / 2);
          }
        });
  }

  @Test
  void oneComponentMayBeWeightedByAFieldOfOne() {
    onThreeRanks(
        (_, mass) -> {
          DoubleField velocity = mass.grid().field("velocity").components(3).doubles();
          velocity.owned().forEach((i, j, k) -> velocity.set(i, j, k, 1, 2));
          assertThat(Global.of(velocity).component(1).dot(mass)).isEqualTo(104 * 105);
          refused(() -> Global.dot(velocity, mass), "has 3 components", "has 1");
          refused(() -> Global.of(velocity).component(3), "0 to 2");
        });
  }

  @Test
  void aMeshHasSumsButNoBoxes() {
    World.run(
        3,
        comm -> {
          long[][] owned = {{7, 3}, {}, {4}};
          try (Mesh mesh = Mesh.open(comm, owned[comm.rank()], new long[] {3})) {
            DoubleField u = mesh.doubles("u");
            IntStream.range(0, mesh.size()).forEach(n -> u.set(n, (double) mesh.id(n)));
            assertThat(Global.sum(u)).isEqualTo(14);
            assertThat(Global.dot(u, u)).isEqualTo(74);
            assertThat(Global.normMax(u)).isEqualTo(7);
            refused(() -> Global.of(u).within(Box.of(1, 1, 1)), "mesh", "local");
            refused(() -> Redistribution.plan(u, u), "mesh");
          }
        });
  }

  @Test
  void ranksThatAskDifferentThingsAllFail() {
    onThreeRanks(
        (comm, u) -> {
          Selection own = Global.of(u).within(Box.of(comm.rank() + 1, 5, 3));
          refused(own::sum, "ranks disagree", "[0, 1) x", "[0, 2) x");
          refused(own::max, "ranks disagree", "[0, 1) x", "[0, 2) x");
          refused(
              comm.rank() == 2 ? () -> Global.norm1(u) : () -> Global.sum(u), "the sum", "1-norm");
          refused(() -> Global.gather(comm.rank(), u), "the root 0", "the root 1");
          DoubleField v =
              u.grid()
                  .field("v")
                  .axes(comm.rank() == 1 ? Y : X, comm.rank() == 1 ? X : Y, Z)
                  .doubles();
          refused(() -> Redistribution.plan(u, v), "[x, y, z]", "[y, x, z]");
          assertThat(Global.norm1(u)).isEqualTo(104 * 105 / 2);
        });
  }

  @Test
  void unlikeFieldsAreRefused() {
    onThreeRanks(
        (comm, u) -> {
          Grid grid = u.grid();
          DoubleField faces = grid.field("faces").staggered(Y).doubles();
          refused(() -> Global.dot(u, faces), "same points");
          refused(() -> Global.dot(u, grid.field("surface").axes(X, Y).doubles()), "same points");
          refused(() -> Global.of(u).longSum(), "call sum()");
          refused(() -> Redistribution.plan(u, faces), "staggered in [y]", "like fields");
          refused(() -> Redistribution.plan(u, grid.floats("f")), "doubles", "floats");
          refused(() -> Global.gather(3, u), "no rank 3");
          refused(() -> Global.scatter(1, new double[104], u), "104 doubles", "105 doubles");
          refused(() -> Global.gather(1, u, Span.of(new long[105])), "105 longs");
          try (Communicator node = comm.splitByHost();
              Grid apart = Grid.of(7, 5, 3).open(node)) {
            refused(() -> Redistribution.plan(u, apart.doubles("v")), "different communicators");
          }
        });
  }

  @Test
  void anArrayHasXFastestAndGoesBack() {
    onThreeRanks(
        (comm, u) -> {
          double[] all = Global.gather(1, u);
          assertThat(all)
              .isEqualTo(IntStream.range(0, comm.rank() == 1 ? 105 : 0).asDoubleStream().toArray());
          DoubleField v = u.grid().field("v").axes(Z, Y, X).doubles();
          Global.scatter(1, all, v);
          v.owned().forEach((i, j, k) -> assertThat(v.get(i, j, k)).isEqualTo(u.get(i, j, k)));
        });
  }

  @Test
  void readOnlyMemoryIsScatteredAndUnfitMemoryFailsEveryRank() {
    double[] values = IntStream.range(0, 105).mapToDouble(n -> -n).toArray();
    Span readOnly = Span.of(MemorySegment.ofArray(values).asReadOnly(), ScalarType.DOUBLE);
    Span floats = Span.of(MemorySegment.ofArray(new float[210]), ScalarType.DOUBLE);
    onThreeRanks(
        (_, u) -> {
          refused(() -> Global.gather(1, u, readOnly), "rank 1", "read-only");
          refused(() -> Global.gather(1, u, floats), "rank 1", "float[]");
          Global.scatter(1, readOnly, u);
          u.owned()
              .forEach((i, j, k) -> assertThat(u.get(i, j, k)).isEqualTo(-(i + 7 * j + 35 * k)));
        });
  }

  @Test
  void noGridDerivesFromAMesh() {
    World.run(
        2,
        comm -> {
          try (Mesh mesh =
              Mesh.open(comm, new long[] {comm.rank(), comm.rank() + 2}, new long[0])) {
            Grid local = mesh.doubles("m").grid();
            refused(() -> Grids.halved(local), "a mesh");
            refused(() -> Grids.merged(local, 2), "a mesh");
            refused(() -> Grids.onRank(local, 0), "a mesh");
          }
        });
  }

  @Test
  void aTransposeInPlaceIsRefused() {
    onThreeRanks(
        (_, u) -> {
          double[] memory = new double[(int) u.grid().field("a").layout().length()];
          DoubleField a = u.grid().field("a").in(memory).doubles();
          DoubleField b = u.grid().field("b").axes(Z, Y, X).in(memory).doubles();
          refused(Redistribution.plan(a, b)::run, "\"b\" overlaps field \"a\"");
        });
  }

  @Test
  void aRunAllocatesNothingAndEndsWithEitherGrid() {
    onThreeRanks(
        (comm, u) -> {
          Redistribution gather;
          try (Grid one = Grids.onRank(u.grid(), 2).open(comm)) {
            DoubleField all = one.doubles("all");
            gather = Redistribution.plan(u, all);
            var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            long least = Long.MAX_VALUE; // loading classes and long waits allocate now and then
            for (int batch = 0; batch < 50; batch++) {
              long before = threads.getCurrentThreadAllocatedBytes();
              gather.run();
              gather.run(u, all);
              least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
            assertThat(all.owned().cells()).isEqualTo(comm.rank() == 2 ? 105 : 0);
            assertThat(Global.sum(all)).isEqualTo(Global.sum(u));
            refused(() -> gather.run(all, u), "another grid than the redistribution");
          }
          assertThatIllegalStateException().isThrownBy(gather::run).withMessageContaining("closed");
          u.close();
          assertThatIllegalStateException()
              .isThrownBy(() -> Global.sum(u))
              .withMessageContaining("closed");
        });
  }

  @Test
  void coarseGridsLieBeneathFineOnesAndMoveToFewerRanks() {
    World.run(
        4,
        comm -> {
          try (Grid fine = Grid.of(17, 6, 1).periodic(Y).halo(2).split(X, 3, 0, 9, 5).open(comm);
              Grid half = Grids.halved(fine).open(comm);
              Grid thin = Grid.of(4).open(comm)) {
            assertThat(half.decomposition().domain()).isEqualTo(Box.of(8, 3, 1));
            assertThat(half.decomposition().split(X)).hasToString("[1, 0, 5, 2]");
            assertThat(half.decomposition().isPeriodic(Y)).isTrue();
            assertThat(half.halo()).isEqualTo(fine.halo());
            assertThat(Grids.halved(fine, Y).decompose(4).domain()).isEqualTo(Box.of(17, 3, 1));
            assertThat(Grids.merged(fine, 3).decompose(4)).isEqualTo(fine.decomposition());
            assertThat(Grids.merged(half, 4).decompose(4).split(X)).hasToString("[4, 0, 4, 0]");
            assertThat(Grids.merged(half, 99).decompose(4).split(X)).hasToString("[8, 0, 0, 0]");
            refused(() -> Grids.halved(fine, Z), "one cell in z");
            refused(() -> Grids.halved(thin), "Grids.merged(grid, 2)");
            refused(() -> Grids.merged(fine, 0), "at least 1");
          }
        });
  }

  /** Gives the body a field of 7x5x3 cells that counts from 0. */
  private static void onThreeRanks(BiConsumer<Communicator, DoubleField> body) {
    World.run(
        3,
        comm -> {
          try (Grid grid = Grid.of(7, 5, 3).periodic(X).halo(1).open(comm)) {
            DoubleField u = grid.doubles("u");
            u.owned().forEach((i, j, k) -> u.set(i, j, k, i + 7 * j + 35 * k));
            body.accept(comm, u);
          }
        });
  }

  private static void refused(Runnable call, String... words) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContainingAll(words);
  }
}
