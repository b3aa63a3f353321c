package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.memory.ScalarType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.grid.DeviceField;
import gcl.grid.DeviceMode;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import gcl.internal.field.GridAccess;
import gcl.internal.runtime.DeviceServices;
import gcl.stencil.Cells;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The mode that an exchange takes if the user names none. Which one wins is never asserted. */
@Tag("long")
class DeviceTuningTest {
  private static final String TUNED = "fastest in tuning";

  @ParameterizedTest
  @CsvSource({
    "auto,auto,'[async, gpu, sync, mpi]'",
    "auto,0,'[async, sync, mpi]'",
    "sync,auto,[sync]"
  })
  void anAcceleratedGridMayTakeAnyModeThatCannotStall(String mode, String index, String allowed) {
    Backend.CUDA.require();
    Backend.runUnder(
        2,
        Map.of("device", "cuda", "mode", mode, "device-index", index),
        comm -> {
          try (Grid grid = accelerated(comm)) {
            assertThat(allowedModes(grid)).hasToString(allowed);
          }
        });
  }

  @Test
  void ranksSettleOnOneModeWhichTheGridRemembers() {
    Backend.CUDA.require();
    Backend.runUnder(
        2,
        Map.of("device", "cuda"),
        comm -> {
          try (Grid grid = accelerated(comm)) {
            DoubleField u = grid.doubles("u");
            grid.owned().forEach((i, j, _) -> u.set(i, j, i + 100 * j));
            HaloExchange halo = HaloExchange.plan(u);
            assertThat(halo.describe()).startsWith("async mode").doesNotContain(TUNED);
            halo.tune();
            int x0 = grid.owned().x0();
            assertThat(u.get(x0 - 1, 2)).isEqualTo(Math.floorMod(x0 - 1, 11) + 200);
            assertThat(comm.allGather(modeOf(halo), Codec.STRING)).containsOnly(modeOf(halo));
            HaloExchange twin = HaloExchange.plan(u);
            twin.tune();
            assertThat(GridAccess.state(grid).tunedModes()).hasSize(1);
            assertThat(twin.describe()).contains(TUNED).isEqualTo(halo.describe());
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void aStencilsExchangeTriesEveryModeAndKeepsTheBits(Backend backend) {
    backend.onGrid(
        2,
        Grid.of(11, 3).periodic(X).halo(1).ranks(2, 1),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField next = grid.doubles("next");
          grid.owned().forEach((i, j, _) -> u.set(i, j, i));
          Stencil shift = Stencil.of((i, j, _) -> next.set(i, j, u.get(i - 1, j) + 1));
          Sequence steps = Sequence.of(shift).thenSwap(u, next);
          steps.repeat(1999);
          assertThat(GridAccess.state(grid).tunedModes()).isEmpty();
          steps.repeat(801);
          DeviceMode mode = List.copyOf(GridAccess.state(grid).tunedModes().values()).getFirst();
          assertThat(grid.communicator().allGather(mode + "", Codec.STRING))
              .containsOnly(mode + "");
          Cells.assertOwned(u, (i, _, _) -> Math.floorMod(i - 2800, 11) + 2800);
        });
  }

  @Test
  void aFullDeviceKeepsItsMode() {
    Backend.CUDA.onGrid(
        2,
        Grid.of(11, 3).periodic(X).halo(1).ranks(2, 1),
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField next = grid.doubles("next");
          Stencil shift = Stencil.of((i, j, _) -> next.set(i, j, u.get(i - 1, j) + 1));
          Sequence steps = Sequence.of(shift).thenSwap(u, next);
          HaloExchange halo = HaloExchange.plan(u);
          steps.run();
          StandIn.withNoFreeMemory(
              grid.communicator(),
              () -> {
                steps.repeat(2799);
                halo.tune();
              });
          assertThat(GridAccess.state(grid).tunedModes()).isEmpty();
          Cells.assertOwned(u, (_, _, _) -> 2800);
        });
  }

  @Test
  void aUsersDeviceStaysDrivenByTheHostAndATunedReverseChangesNoCell() {
    Backend.OPENCL.run(
        2,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = DeviceFieldTest.open(comm)) {
            DoubleField host = grid.doubles("host");
            host.allocated().forEach((i, j, _) -> host.set(i, j, i + 100 * j));
            DeviceField u = grid.field("u").on(device, DOUBLE);
            u.upload(host);
            HaloExchange reverse = HaloExchange.plan(u).reverse(Reduction.SUM);
            reverse.tune();
            assertThat(modeOf(reverse)).isIn("sync", "mpi");
            assertThat(reverse.describe()).contains(TUNED);
            u.download(host);
            host.allocated()
                .forEach((i, j, _) -> assertThat(host.get(i, j)).isEqualTo(i + 100 * j));

            device.use(DeviceMode.ASYNC);
            HaloExchange named = HaloExchange.plan(u);
            named.tune();
            assertThat(named.describe()).startsWith("async mode").doesNotContain(TUNED);
          }
        });
  }

  private static Grid accelerated(Communicator comm) {
    return Grid.of(11, 3).periodic(X).halo(1).ranks(2, 1).accelerated().open(comm);
  }

  private static List<DeviceMode> allowedModes(Grid grid) {
    var state = GridAccess.state(grid);
    return state.device().orElseThrow().allowedModes(new DeviceServices(state.communicator()));
  }

  private static String modeOf(HaloExchange halo) {
    return halo.describe().split(" ", 2)[0];
  }
}
