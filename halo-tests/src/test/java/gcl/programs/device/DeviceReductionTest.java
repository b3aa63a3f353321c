package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.global.CellValue;
import gcl.global.Global;
import gcl.global.Redistribution;
import gcl.global.Selection;
import gcl.grid.DeviceField;
import gcl.grid.DeviceMode;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.grid.IntField;
import gcl.memory.ScalarType;
import gcl.stencil.Cells;
import gcl.stencil.Stencil;
import gcl.stencil.StencilReduction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("long")
class DeviceReductionTest {
  @ParameterizedTest
  @EnumSource
  void deviceFieldsAreReducedButNotRedistributedToTheHost(Backend backend) {
    backend.run(
        3,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = Grid.of(7, 5).halo(1).split(X, 3, 0, 4).open(comm)) {
            FloatField host = grid.floats("host");
            host.allocated().forEach((i, j, _) -> host.set(i, j, i + 7f * j));
            DeviceField u = grid.field("u").on(device, ScalarType.FLOAT);
            u.upload(host);
            assertThat(Global.sum(u)).isEqualTo(34 * 35 / 2);
            assertThat(Global.dot(host, u)).isEqualTo(34 * 35 * 69 / 6);
            assertThat(Global.max(u)).isEqualTo(new CellValue(34, 6, 4, 0, 0));
            assertThatIllegalArgumentException()
                .isThrownBy(() -> Redistribution.plan(u, host))
                .withMessageContaining("floats on a device");
            DeviceField alias =
                grid.field("alias").axes(Y, X).on(device, ScalarType.FLOAT, u.handle(Object.class));
            Redistribution copy = Redistribution.plan(u, alias);
            if (!u.owned().isEmpty()) {
              assertThatIllegalArgumentException()
                  .isThrownBy(copy::run)
                  .withMessageContaining("overlaps field \"u\"");
            }
          }
        });
  }

  /** Values of any size and type, with specials, in selections that cut rows and components. */
  @ParameterizedTest
  @EnumSource
  void everyReductionGivesTheHostsBits(Backend backend) {
    backend.require();
    Backend.runUnder(
        2,
        Map.of("device", backend.api),
        comm -> {
          GridSpec spec = Grid.of(67, 41, 5).halo(1);
          try (Grid onHost = spec.open(comm);
              Grid onDevice = spec.accelerated().open(comm)) {
            for (long seed = 0; seed < (Backend.FULL ? 400 : 40); seed++) {
              assertThat(reductions(onDevice, seed))
                  .as("seed %d", seed)
                  .isEqualTo(reductions(onHost, seed));
            }
          }
        });
  }

  private static List<Object> reductions(Grid grid, long seed) {
    var random = new Random(seed);
    int components = 1 + random.nextInt(3);
    try (GridField a = randomField(grid, components, random);
        GridField b = randomField(grid, components, random)) {
      Selection some = Global.of(a);
      some = random.nextBoolean() ? some : some.component(random.nextInt(components));
      some =
          random.nextBoolean()
              ? some
              : some.within(
                  new Box(
                      random.nextInt(40),
                      40 + random.nextInt(30),
                      3,
                      4 + random.nextInt(40),
                      0,
                      1 + random.nextInt(5)));
      return List.of(
          some.sum(),
          some.norm1(),
          some.norm2(),
          some.normMax(),
          some.min(),
          some.max(),
          some.dot(b));
    }
  }

  private static GridField randomField(Grid grid, int components, Random random) {
    List<Axis> axes = new ArrayList<>(List.of(Axis.values()));
    Collections.shuffle(axes, random);
    FieldSpec spec = grid.field("f").axes(axes.toArray(Axis[]::new)).components(components);
    GridField field =
        switch (random.nextInt(10)) {
          case 0 -> spec.bytes();
          case 1 -> spec.shorts();
          case 2 -> spec.ints();
          case 3, 4 -> spec.longs();
          case 5, 6 -> spec.floats();
          default -> spec.doubles();
        };
    int kind = random.nextInt(8);
    Number special =
        List.<Number>of(Double.NaN, 1 / 0.0, -1 / 0.0, Long.MIN_VALUE, Double.MAX_VALUE, 0.0)
            .get(random.nextInt(6));
    var values = new Random(random.nextLong() + grid.communicator().rank());
    field
        .allocated()
        .forEach(
            (i, j, k) -> {
              for (int c = 0; c < components; c++) {
                Cells.set(
                    field,
                    i,
                    j,
                    k,
                    c,
                    kind % 4 == 3 && values.nextInt(2000) == 0 ? special : value(kind, values));
              }
            });
    return field;
  }

  private static Number value(int kind, Random random) {
    double fraction = random.nextDouble(-1, 1);
    return switch (kind) {
      case 0 -> -0.0;
      case 1 -> Math.scalb(fraction, random.nextInt(-1074, 1010));
      case 2 -> Math.scalb(fraction, random.nextInt(-1074, -1000));
      case 3 -> random.nextInt(-2, 3);
      case 4 -> random.nextLong();
      case 5 -> Math.scalb(fraction, random.nextInt(-160, 100));
      default -> 1000 * fraction;
    };
  }

  /** The ranks lay the copies out differently, and the second has its own on the host. */
  @ParameterizedTest
  @EnumSource
  void theCopiesOfASurfaceAreComparedWhereTheyLie(Backend backend) {
    backend.onGrid(
        3,
        Grid.of(7, 5, 3).ranks(1, 1, 3),
        grid -> {
          int rank = grid.communicator().rank();
          FieldSpec spec = rank == 2 ? grid.field("s").axes(Y, X) : grid.field("s").axes(X, Y);
          FloatField s = (rank == 1 ? spec.in(new float[35]) : spec).floats();
          s.owned().forEach((i, j, _) -> s.set(i, j, -i - 7f * j));
          assertThat(Global.sum(s)).isEqualTo(-34 * 35 / 2);
          if (rank == 2) {
            s.set(1, 0, -2);
            s.set(2, 0, -1);
          }
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Global.sum(s))
              .withMessageContaining("ranks 0 and 2 hold different values");
        });
  }

  /** The surface has a copy on each rank, and all fields are far larger than what may come back. */
  @Test
  void aReductionMovesUnderFourKibibytesToTheHost() {
    Backend.CUDA.onGrid(
        2,
        Grid.of(67, 41, 6).halo(1).periodic(X).ranks(1, 1, 2),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField surface = grid.field("surface").axes(X, Y).doubles();
          StencilReduction slope = Stencil.sum((i, j, k) -> u.get(i + 1, j, k) - u.get(i, j, k));
          StencilReduction highest = Stencil.max((i, j, _) -> surface.get(i, j));
          for (Runnable reduction :
              List.<Runnable>of(
                  () -> Global.sum(u),
                  () -> Global.dot(u, u),
                  () -> Global.min(u),
                  () -> Global.norm2(surface),
                  slope::run,
                  highest::run)) {
            long before = StandIn.bytesToHost();
            reduction.run();
            assertThat(StandIn.bytesToHost() - before).isBetween(1L, 4095L);
          }
        });
  }

  /** The first rank gives up waiting for its inboxes, so the job's end frees its device again. */
  @ParameterizedTest
  @EnumSource
  void aRankMayCloseLongAfterItsNeighbour(Backend backend) {
    backend.require();
    var firstHasClosed = new CountDownLatch(1);
    Backend.runUnder(
        2,
        Map.of("device", backend.api),
        comm -> {
          try (Grid grid = Grid.of(8).periodic(X).halo(1).accelerated().open(comm)) {
            DoubleField u = grid.doubles("u");
            assertThat(Stencil.sum((i, _, _) -> u.get(i + 1) + 1).run()).isEqualTo(8);
            if (comm.rank() == 1) {
              assertThatCode(firstHasClosed::await).doesNotThrowAnyException();
            }
          }
          firstHasClosed.countDown();
        });
  }

  /** A transpose between pencils, in which the fastest axis changes. */
  @ParameterizedTest
  @EnumSource
  void deviceFieldsAreRedistributedInEveryModeAndForm(Backend backend) {
    backend.run(
        2,
        Map.of(),
        (comm, device) -> {
          GridSpec cells = Grid.of(7, 5, 3).halo(1);
          try (Grid alongX = cells.split(Axis.Y, 2, 3).open(comm);
              Grid alongY = cells.split(X, 4, 3).open(comm)) {
            FieldSpec from = alongX.field("a").components(2);
            FieldSpec to = alongY.field("b").components(2).axes(Axis.Y, Axis.Z, X);
            IntField a = from.ints();
            IntField b = to.ints();
            DeviceField source = from.on(device, ScalarType.INT);
            DeviceField target = to.on(device, ScalarType.INT);
            int runs = 0;
            for (DeviceMode mode : DeviceMode.values()) {
              device.use(mode);
              Redistribution turn = Redistribution.plan(source, target);
              for (int step = 1; step <= 4; step++) {
                int factor = ++runs;
                a.allocated()
                    .forEach((i, j, k) -> a.set(i, j, k, 1, factor * (1 + i + 10 * j + 100 * k)));
                source.upload(a);
                if (step % 2 == 0) {
                  turn.run();
                } else {
                  turn.begin();
                  turn.end();
                }
                target.download(b);
                b.allocated()
                    .forEach(
                        (i, j, k) ->
                            assertThat(b.get(i, j, k, 1))
                                .as("%s", mode)
                                .isEqualTo(
                                    b.owned().contains(i, j, k)
                                        ? factor * (1 + i + 10 * j + 100 * k)
                                        : 0));
              }
              turn.close();
            }
          }
        });
  }
}
