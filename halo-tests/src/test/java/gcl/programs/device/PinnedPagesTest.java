package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.memory.ScalarType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThatNoException;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.Device;
import gcl.grid.DeviceMode;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class PinnedPagesTest {
  /** CUDA refuses to pin pages that overlap those which an earlier job left pinned. */
  @Test
  void aDeviceThatWasNeverClosedIsNotInTheWayOfTheNext() {
    Backend.CUDA.require();
    var random = new Random(5);
    for (int job = 0; job < 12; job++) {
      int rows = 1 + random.nextInt(3000);
      assertThatNoException().isThrownBy(() -> World.run(2, comm -> leaveOpen(comm, rows)));
      System.gc();
    }
  }

  private static void leaveOpen(Communicator comm, int rows) {
    Device device = Device.open(comm, Backend.CUDA.api);
    device.use(DeviceMode.MPI);
    Grid grid = Grid.of(4, rows).periodic(X).halo(1).ranks(2, 1).open(comm);
    HaloExchange.plan(grid.field("u").on(device, DOUBLE)).exchange();
    device.finish();
  }
}
