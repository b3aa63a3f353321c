package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import gcl.geometry.Axis;
import gcl.global.Global;
import gcl.global.Grids;
import gcl.grid.Device;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.LongField;
import gcl.halo.HaloExchange;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.programs.KernelSource;
import gcl.programs.check.CheckCommand;
import gcl.stencil.Cells;
import gcl.stencil.Stencil;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The fields of an accelerated grid behave as the host's do. */
@Tag("long")
class AcceleratedGridTest {
  @Test
  void withNoDeviceNamedTheFieldsLieOnTheHost() {
    for (String device : List.of("auto", "cpu")) {
      Backend.runUnder(
          2,
          Map.of("device", device, "mode", "async"),
          comm -> {
            try (Grid grid = Grid.of(7).accelerated().open(comm)) {
              assertThat(grid.device()).isEmpty();
              assertThat(grid.doubles("u").segment().byteSize()).isPositive();
            }
          });
    }
  }

  /** One rank closes its last grid before the next is opened, and the other does not. */
  @Test
  void gridsShareADeviceThatClosesWithTheLastOfThem() {
    Backend.CUDA.require();
    GridSpec spec = Grid.of(8, 6).periodic(X).halo(1).accelerated();
    Backend.runUnder(
        2,
        Map.of("device", "cuda", "checking", "on"),
        comm -> {
          Grid first = spec.open(comm);
          Device device = first.device().orElseThrow();
          try (Grid half = Grids.halved(first).open(comm);
              Grid onOne = Grids.onRank(first, 0).open(comm)) {
            assertThat(half.device()).contains(device);
            assertThat(onOne.device()).contains(device);
          }
          device.close();
          device.finish();
          if (comm.rank() == 0) {
            first.close();
          }
          try (Grid second = spec.open(comm)) {
            first.close();
            assertThatIllegalStateException()
                .isThrownBy(device::finish)
                .withMessageContaining("closed");
            DoubleField u = Cells.coded(second.doubles("u"));
            HaloExchange.plan(u).exchange();
            assertThat(u.get(u.owned().x0() - 1, u.owned().y0()))
                .isEqualTo(Cells.code(Math.floorMod(u.owned().x0() - 1, 8), u.owned().y0(), 0));
          }
        });
  }

  /** The fields span several of the blocks in which the host sees them. */
  @ParameterizedTest
  @EnumSource
  void threadsSetCellsAndEachSideSeesTheOthersWrites(Backend backend) {
    backend.onGrid(
        1,
        Grid.of(601, 499),
        grid -> {
          DoubleField u = grid.doubles("u");
          LongField v = grid.field("v").longs();
          IntStream.range(0, 499)
              .parallel()
              .forEach(
                  j ->
                      IntStream.range(0, 601)
                          .forEach(
                              i -> {
                                u.set(i, j, i);
                                v.set(i, j, j);
                              }));
          Stencil add = Stencil.of((i, j, _) -> u.set(i, j, u.get(i, j) + 1000 * v.get(i, j)));
          add.run();
          assertThat(u.get(5, 498)).isEqualTo(498_005);
          v.set(7, 300, -300);
          u.set(8, 1, 0.5);
          add.run();
          Cells.assertOwned(
              u, (i, j, _) -> i == 7 && j == 300 ? 7 : i == 8 && j == 1 ? 1000.5 : i + 2000 * j);
        });
  }

  /** The ghosts arrive in the very block that the host changes meanwhile. */
  @ParameterizedTest
  @CsvSource({"OPENCL,sync", "CUDA,async"})
  void aPlainLoopMayWorkBetweenBeginAndEnd(Backend backend, String mode) {
    backend.require();
    Backend.runUnder(
        2,
        Map.of("device", backend.api, "mode", mode),
        comm -> {
          try (Grid grid = Grid.of(13, 7).periodic(X, Y).halo(1).accelerated().open(comm)) {
            DoubleField u = grid.doubles("u");
            DoubleField copy = grid.doubles("copy");
            Stencil take = Stencil.of((i, j, _) -> copy.set(i, j, u.get(i, j)));
            HaloExchange halo = HaloExchange.plan(u);
            for (boolean readsOnDevice : List.of(false, true)) {
              Cells.coded(u);
              halo.begin();
              u.interior().forEach((i, j, _) -> u.set(i, j, u.get(i, j) + 1));
              while (!halo.test()) {
                Thread.onSpinWait();
              }
              if (readsOnDevice) {
                take.run(u.interior());
                Cells.assertHolds(copy, u.interior(), (i, j, k) -> Cells.code(i, j, k) + 1);
              }
              halo.end();
              Cells.assertHolds(
                  u,
                  u.allocated(),
                  (i, j, k) ->
                      Cells.code(Math.floorMod(i, 13), Math.floorMod(j, 7), k)
                          + (u.interior().contains(i, j, k) ? 1 : 0));
            }
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void filesGathersAndOwnKernelsSeeWhatWasSet(Backend backend, @TempDir Path folder) {
    backend.onGrid(
        3,
        Grid.of(7, 5, 3).halo(1).split(X, 3, 0, 4),
        grid -> {
          DoubleField u = Cells.coded(grid.field("u").axes(Y, Axis.Z, X).doubles());
          DoubleField v = grid.doubles("v");
          Checkpoint.write(folder.resolve("u.nc"), Metadata.of("step", 1), u);
          Global.scatter(2, Global.gather(2, u), v);
          Cells.assertOwned(v, Cells::code);

          u.owned().forEach((i, j, k) -> u.set(i, j, k, 0));
          Device device = grid.device().orElseThrow();
          device
              .load(KernelSource.of(device, CheckCommand.class, "add"), "add")
              .launch(u.owned(), u, u.layout(), 10, 100L, 0.5, 0f);
          Cells.assertOwned(u, (i, j, k) -> i + 10 * j + 100 * k + 0.5);

          try (Checkpoint saved = Checkpoint.open(grid.communicator(), folder.resolve("u.nc"))) {
            saved.restore(u);
          }
          Cells.assertOwned(u, Cells::code);
        });
  }
}
