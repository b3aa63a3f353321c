package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.memory.ScalarType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DeviceMode;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.stream.IntStream;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.jocl.CL;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fields on a device as a solver makes them, rightly and wrongly. */
@Tag("long")
class DeviceFieldTest {
  @ParameterizedTest
  @EnumSource
  void aUsersQueueAndBufferServeThoughTheBindingsThrow(Backend backend) {
    backend.run(
        2,
        Map.of("device-index", "0"),
        (comm, ours) -> {
          setThrowing(backend, true);
          Raw raw = Raw.beside(ours, 8 * 5 * Double.BYTES);
          try (Device device = Device.attach(comm, raw.queue());
              Grid grid = open(comm)) {
            DeviceField u = grid.field("u").on(device, DOUBLE, raw.buffer());
            DoubleField host = grid.doubles("host");
            for (DeviceMode mode : DeviceMode.values()) {
              double salt = mode.toString().hashCode();
              device.use(mode);
              grid.owned().forEach((i, j, _) -> host.set(i, j, salt + i));
              u.upload(host);
              HaloExchange halo = HaloExchange.plan(u);
              halo.exchange();
              u.download(host);
              assertThat(host.get(grid.owned().x0() - 1, -1))
                  .isEqualTo(salt + (comm.rank() == 0 ? 11 : 5));
              assertThat(halo.describe())
                  .contains(mode == DeviceMode.MPI ? "messages" : "shared host memory");
            }
          }
          comm.barrier();
          setThrowing(backend, false);
        });
  }

  @ParameterizedTest
  @CsvSource({
    "CUDA, mpi,   '2 launches a step; messages to 1'",
    "CUDA, sync,  '1 launch a step; field to field'",
    "CUDA, async, '2 launches a step; device memory to 1'",
    "OPENCL,     gpu,   '1 launch a step; device memory to 1'"
  })
  void fiftyFieldsTakeNoMoreLaunchesThanOne(Backend backend, String mode, String description) {
    backend.run(
        2,
        Map.of("mode", mode, "device-index", "0"),
        (comm, device) -> {
          try (Grid grid = open(comm)) {
            GridField[] fields =
                IntStream.range(0, 50)
                    .mapToObj(n -> grid.field("u" + n).on(device, DOUBLE))
                    .toArray(GridField[]::new);
            assertThat(HaloExchange.plan(fields).describe()).contains(mode + " mode", description);
          }
        });
  }

  /** Every row of this halo is made of pairs of doubles, but the buffer begins in mid pair. */
  @Test
  void wideAccessesAreNotMadeToABufferThatIsNotAlignedForThem() {
    Backend.CUDA.run(
        1,
        Map.of(),
        (comm, ours) -> {
          Raw raw = Raw.beside(ours, 1 << 12);
          try (Device device = Device.attach(comm, raw.queue());
              Grid grid = Grid.of(6, 4).periodic(X, Y).halo(2).open(comm)) {
            DoubleField host = grid.doubles("host");
            DeviceField u = grid.field("u").on(device, DOUBLE, raw.buffer());
            grid.owned().forEach((i, j, _) -> host.set(i, j, i + 10 * j));
            u.upload(host);
            HaloExchange.plan(u).exchange();
            u.download(host);
            assertThat(host.get(-2, 5)).isEqualTo(14);
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void aFieldOfSeveralPiecesGoesUpAndComesDown(Backend backend) {
    backend.run(
        1,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = Grid.of(1021, 811).open(comm)) {
            DoubleField sent = grid.doubles("sent");
            DoubleField back = grid.doubles("back");
            grid.owned().forEach((i, j, _) -> sent.set(i, j, i + 2000 * j));
            DeviceField u = grid.field("u").on(device, DOUBLE);
            u.upload(sent);
            u.download(back);
            assertThat(back.segment().mismatch(sent.segment())).isEqualTo(-1);
          }
        });
  }

  @Test
  void ranksInOneStreamRunAsyncAndTuneButRefuseGpu() {
    Backend.CUDA.run(
        2,
        Map.of("device-index", "0", "mode", "async"),
        (comm, _) -> {
          try (Device device = Device.attach(comm, new CUstream());
              Grid grid = open(comm)) {
            refused(() -> device.use(DeviceMode.GPU), "default stream", "use the mode async");
            DoubleField host = grid.doubles("host");
            grid.owned().forEach((i, j, _) -> host.set(i, j, i + 0.5));
            DeviceField u = grid.field("u").on(device, DOUBLE);
            u.upload(host);
            HaloExchange.plan(u, grid.doubles("beside")).tune();
            u.download(host);
            assertThat(host.get(grid.owned().x1(), 3)).isEqualTo(comm.rank() == 0 ? 6.5 : 0.5);
          }
        });
  }

  @Test
  void oneRankInTheLegacyStreamRefusesGpu() {
    Backend.CUDA.run(
        2,
        Map.of("device-index", "0"),
        (comm, ours) -> {
          CUstream stream =
              comm.rank() == 0 ? JCudaDriver.CU_STREAM_LEGACY : ours.handle(CUstream.class);
          try (Device device = Device.attach(comm, stream)) {
            refused(() -> device.use(DeviceMode.GPU), "default stream", "use the mode async");
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void ranksThatOpenTheirDeviceAloneAreStillCounted(int ranks) {
    Backend.CUDA.require();
    Backend.runUnder(
        ranks,
        Map.of("mode", "gpu"),
        comm -> {
          try (Device device = Device.open(comm.self(), "cuda");
              Grid grid = open(comm)) {
            DoubleField host = grid.doubles("host");
            grid.owned().forEach((i, j, _) -> host.set(i, j, i + 0.5));
            DeviceField u = grid.field("u").on(device, DOUBLE);
            u.upload(host);
            if (ranks == 3) {
              refused(() -> HaloExchange.plan(u), "3 ranks of one process share");
              device.use(DeviceMode.ASYNC);
            }
            HaloExchange.plan(u).exchange();
            u.download(host);
            int next = grid.owned().x1();
            assertThat(host.get(next, 0)).isEqualTo(next % (6 * ranks) + 0.5);
          }
        });
  }

  @Test
  void ranksTakeDevicesInTurnUnlessOneIsNamed() {
    Backend.CUDA.run(
        3, Map.of(), (comm, device) -> assertThat(device.name()).contains(" " + comm.rank() % 2));
    Backend.CUDA.run(
        2, Map.of("device-index", "1"), (_, device) -> assertThat(device.name()).contains(" 1"));
    assertThatThrownBy(() -> Backend.CUDA.run(1, Map.of("device-index", "2"), (_, _) -> {}))
        .hasMessageContaining("is 2, but the devices are numbered 0 to 1");
  }

  @ParameterizedTest
  @EnumSource
  void badInputIsRefusedAndLeavesTheDeviceUsable(Backend backend) {
    backend.run(
        1,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = open(comm)) {
            FieldSpec spec = grid.field("u");
            refused(
                () -> spec.components(1 << 30).on(device, DOUBLE),
                "\"u\" needs 320.0 GiB",
                "smaller grid");
            Raw foreign = Raw.beside(device, 1 << 10);
            refused(() -> spec.on(device, DOUBLE, foreign.buffer()), "not of the device's context");
            refused(() -> spec.on(device, DOUBLE, "text"), "takes no java.lang.String");
            refused(() -> spec.in(new double[99]).on(device, DOUBLE), "leave out in()");
            refused(() -> Device.attach(comm, "text"), "is no queue");
            DeviceField u = spec.on(device, DOUBLE);
            refused(
                () -> spec.halo(2).on(device, DOUBLE, u.handle(Object.class)), "holds 320 bytes");
            refused(() -> u.upload(grid.floats("v")), "differ in type or layout");
            refused(() -> u.download(MemorySegment.ofArray(new double[39])), "has 320 bytes");
            refused(u::segment, "download it");
            refused(() -> u.handle(String.class), "has no String");
            HaloExchange halo = HaloExchange.plan(u);
            refused(() -> halo.exchange(grid.doubles("host")), "in a device's memory");
            try (Device other = Device.open(comm, backend.api)) {
              DeviceField v = spec.on(other, DOUBLE);
              refused(() -> halo.exchange(v), "on another Device");
              refused(() -> HaloExchange.plan(u, v), "on another Device");
              refused(() -> u.copyFrom(v), "on another Device");
            }
            halo.exchange();
            double[] values = new double[40];
            values[39] = 1;
            u.download(MemorySegment.ofArray(values));
            assertThat(values).containsOnly(0);
            device.close();
            assertThatIllegalStateException()
                .isThrownBy(halo::exchange)
                .withMessageContaining("device is closed");
          }
        });
  }

  @Test
  void ranksMustAgreeOnTheModeAndOnWhereFieldsLie() {
    Backend.CUDA.run(
        2,
        Map.of(),
        (comm, device) -> {
          try (Grid grid = open(comm)) {
            DeviceField u = grid.field("u").on(device, DOUBLE);
            refused(
                () -> HaloExchange.plan(comm.rank() == 0 ? u : grid.doubles("u")), "on a device");
            device.use(comm.rank() == 0 ? DeviceMode.SYNC : DeviceMode.ASYNC);
            refused(() -> HaloExchange.plan(u), "the mode sync", "the mode async");
          }
        });
  }

  @Test
  void nothingIsLeftOnTheDeviceOrPinned() throws InterruptedException {
    var standIn = new StandIn();
    World.run(
        3,
        comm -> {
          try (Device device = standIn.open(comm)) {
            Grid grid = open(comm); // left open, for the device to clear up
            for (DeviceMode mode : DeviceMode.values()) {
              device.use(mode);
              HaloExchange.plan(grid.field("u").on(device, DOUBLE)).exchange();
            }
          }
        });
    standIn.assertNothingIsLeft();
  }

  static Grid open(Communicator comm) {
    return Grid.of(6 * comm.size(), 3).periodic(X, Y).halo(1).ranks(comm.size(), 1).open(comm);
  }

  private static void setThrowing(Backend backend, boolean on) {
    if (backend == Backend.OPENCL) {
      CL.setExceptionsEnabled(on);
    } else {
      JCudaDriver.setExceptionsEnabled(on);
    }
  }

  private static void refused(Runnable call, String... words) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContainingAll(words);
  }
}
