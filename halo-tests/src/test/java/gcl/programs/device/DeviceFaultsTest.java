package gcl.programs.device;

import static gcl.memory.ScalarType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.global.Global;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.halo.GhostCheck;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.internal.field.GridAccess;
import gcl.programs.mpi.Racing;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures, misuse and the checking mode on devices. The stand-in counts what is allocated. */
@Tag("long")
class DeviceFaultsTest {
  @ParameterizedTest
  @ValueSource(strings = {"mpi", "sync", "async", "gpu"})
  void aFailureInMidStepLeavesNothingOnTheDevice(String mode) throws InterruptedException {
    var standIn = new StandIn();
    assertThatThrownBy(
            () ->
                Backend.runUnder(
                    2,
                    Map.of("mode", mode),
                    comm -> {
                      try (Device device = standIn.open(comm);
                          Grid grid = DeviceFieldTest.open(comm)) {
                        HaloExchange halo = HaloExchange.plan(grid.field("u").on(device, DOUBLE));
                        halo.exchange();
                        halo.begin();
                        if (comm.rank() == 1) {
                          throw new ArithmeticException("the solver diverged");
                        }
                        halo.end();
                        halo.exchange();
                      }
                    }))
        .hasCauseInstanceOf(ArithmeticException.class);
    standIn.assertNothingIsLeft();
  }

  @Test
  void aDeviceThatIsNeverClosedIsFreedWithItsJob() throws InterruptedException {
    var standIn = new StandIn();
    World.run(
        2,
        comm -> {
          Device device = standIn.open(comm);
          HaloExchange.plan(DeviceFieldTest.open(comm).field("u").on(device, DOUBLE)).exchange();
        });
    standIn.assertNothingIsLeft();
  }

  @ParameterizedTest
  @CsvSource({"CUDA,mpi", "CUDA,gpu", "OPENCL,sync", "OPENCL,async"})
  void aDeviceMayCloseBeforeItsGrid(Backend backend, String mode) {
    backend.run(
        2,
        Map.of("mode", mode),
        (comm, device) -> {
          try (Grid grid = DeviceFieldTest.open(comm)) {
            DeviceField u = grid.field("u").on(device, DOUBLE);
            HaloExchange blocking = HaloExchange.plan(u);
            HaloExchange split = HaloExchange.plan(u);
            blocking.exchange();
            device.close();
            List<ThrowingCallable> uses =
                List.of(
                    () -> u.handle(Object.class),
                    () -> u.download(grid.doubles("host")),
                    blocking::exchange,
                    split::begin);
            for (ThrowingCallable use : uses) {
              assertThatIllegalStateException()
                  .isThrownBy(use)
                  .withMessageContaining("device is closed");
            }
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"CUDA,async,1", "CUDA,sync,2", "OPENCL,sync,1"})
  void racingThreadsDoNoHarm(Backend backend, String mode, int ranks) {
    for (int round = 0; round < (Backend.FULL ? 100 : 4); round++) {
      long seed = 2L * round;
      backend.run(
          ranks,
          Map.of("mode", mode),
          (comm, device) -> Racing.run(comm, Optional.of(device), seed + comm.rank()));
    }
  }

  @ParameterizedTest
  @CsvSource({"OPENCL,sync", "OPENCL,async", "CUDA,gpu"})
  void anExchangeFollowsASwapAndHoldsItsField(Backend backend, String mode) {
    backend.run(
        2,
        Map.of("mode", mode),
        (comm, device) -> {
          try (Grid grid = DeviceFieldTest.open(comm)) {
            DoubleField host = grid.doubles("host");
            DeviceField u = grid.field("u").on(device, DOUBLE);
            DeviceField next = grid.field("next").on(device, DOUBLE);
            HaloExchange halo = HaloExchange.plan(u);
            for (int step = 1; step <= 3; step++) {
              double value = step;
              host.owned().forEach((i, j, _) -> host.set(i, j, value));
              next.upload(host);
              u.swap(next);
              halo.begin();
              List<Runnable> calls =
                  List.of(
                      () -> u.upload(host),
                      () -> u.download(host),
                      () -> next.copyFrom(u),
                      () -> u.swap(next));
              for (Runnable call : calls) {
                assertThatIllegalStateException()
                    .isThrownBy(call::run)
                    .withMessageContaining("is held");
              }
              assertThat(Global.min(u).value()).isEqualTo(value);
              halo.end();
              u.download(host);
              assertThat(host.get(host.owned().x0() - 1, 0)).isEqualTo(value);
              assertThat(Global.max(next).value()).isEqualTo(value - 1);
            }
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"OPENCL", "CUDA"})
  void copiesOnADeviceAreComparedAndCombined(Backend backend) {
    backend.run(
        2,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = Grid.of(7, 4).halo(1).ranks(1, 2).open(comm)) {
            DoubleField host = grid.field("host").axes(Axis.X).doubles();
            DeviceField row = grid.field("row").axes(Axis.X).on(device, DOUBLE);
            host.owned().forEach((i, _, _) -> host.set(i, i + comm.rank()));
            row.upload(host);
            assertThatIllegalArgumentException().isThrownBy(() -> Global.sum(row));
            DoubleField onHost = grid.field("whole").axes(Axis.X).doubles();
            Global.combineCopies(row, onHost, Reduction.SUM);
            assertThat(Global.sum(onHost)).isEqualTo(2 * 21 + 7);
            Global.combineCopies(onHost, row, Reduction.MAX);
            assertThat(Global.sum(row)).isEqualTo(2 * 21 + 7);
          }
        });
  }

  @ParameterizedTest
  @CsvSource({"OPENCL,async", "CUDA,gpu"})
  void theCheckingModeReachesDeviceFields(Backend backend, String mode) {
    backend.run(
        2,
        Map.of("mode", mode, "checking", "on"),
        (comm, device) -> {
          try (Grid grid = DeviceFieldTest.open(comm)) {
            DoubleField host = grid.doubles("u");
            DeviceField u = grid.field("u").on(device, DOUBLE);
            int x0 = host.owned().x0();
            host.owned().forEach((i, j, _) -> host.set(i, j, 1.0));
            u.upload(host);
            HaloExchange faces = HaloExchange.plan(Ghosts.FACES, u);
            faces.begin();
            faces.end();
            GhostCheck.verify(Ghosts.FACES, u);
            u.download(host);
            assertThat(host.get(x0 - 1, 0)).isEqualTo(1);
            assertThat(host.get(x0 - 1, -1)).isNaN();
            faces.begin();
            host.set(x0 + 2, 1, 2.0);
            GridAccess.storage(u)
                .deviceMemory()
                .upload(host.segment()); // as a solver's kernel might
            assertThatIllegalStateException()
                .isThrownBy(faces::end)
                .withMessageContaining("the owned cell (%d, 1) went from 1.0 to 2.0", x0 + 2);
          }
        });
  }
}
