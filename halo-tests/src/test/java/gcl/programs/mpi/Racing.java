package gcl.programs.mpi;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.memory.ScalarType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.TwoThreads;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Halo;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.memory.Layout;
import gcl.window.Scale;
import gcl.window.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Two threads of each rank make seeded random calls at once, under a running exchange. A call may
 * be refused with an {@link IllegalStateException}, and nothing else may happen: no other
 * exception, no crash, no wrong ghost and no write outside a field.
 */
public final class Racing {

  private static final int CALLS_PER_CLOSE = 25;
  private static final int MARGIN = 512;
  private static final double CANARY = -77;

  private final Communicator comm;
  private final Grid grid;
  private final Window window;
  private final Layout layout;
  private final double[] array;
  private final HaloExchange halo;
  private final List<Runnable> calls = new ArrayList<>();
  private final List<Runnable> closes = new ArrayList<>();

  private volatile boolean deviceClosed;

  private Racing(Communicator comm, Optional<Device> device) {
    this.comm = comm;
    grid = Grid.of(9 * comm.size(), 301).periodic(X, Y).halo(2).ranks(comm.size(), 1).open(comm);
    window = Window.allocate(comm, 1 << 16);
    FieldSpec padded = grid.field("v").padding(Halo.of(1, 1, 0));
    layout = padded.layout();
    array = new double[(int) layout.length() + MARGIN];
    Arrays.fill(array, CANARY);
    layout.owned().forEach((i, j, k) -> array[(int) layout.index(i, j, k)] = value(i, j));
    DoubleField u = grid.doubles("u");
    DoubleField v = padded.in(array).doubles();
    var fields = new ArrayList<GridField>(List.of(u, v));
    device.ifPresent(open -> fields.add(addDeviceCalls(open, u)));
    halo = HaloExchange.plan(fields.toArray(GridField[]::new));
    fields.forEach(field -> closes.add(field::close));
    closes.addAll(List.of(halo::close, grid::close, window::close));
    calls.add(() -> u.get(u.owned().x0(), 300));
    calls.add(() -> grid.doubles("more").close());
    addLocalCalls();
    if (comm.size() == 1) { // no other rank is left waiting for a call that is refused
      calls.addAll(List.of(halo::begin, halo::exchange, comm::barrier, window::barrier));
      calls.add(() -> assertThat(comm.allReduce(3.5, Reduction.SUM)).isEqualTo(3.5));
      calls.add(() -> comm.duplicate().close());
    }
  }

  /** Runs one race. Collective. */
  public static void run(Communicator comm, Optional<Device> device, long seed) {
    var race = new Racing(comm, device);
    race.halo.begin();
    var threads = new TwoThreads(race.calls, race.closes, CALLS_PER_CLOSE);
    TwoThreads.requireRefused(comm, race.closes);
    TwoThreads.requireRefused(
        comm, List.of(race.halo::test, race.halo::end, comm::barrier, race.window::fence));
    threads.race(seed);
    threads.attempt(race.halo::end);
    race.grid.close();
    race.window.close();
    race.check(seed);
  }

  private double value(int i, int j) {
    return 1000 * Math.floorMod(j, 301) + Math.floorMod(i, 9 * comm.size());
  }

  private void addLocalCalls() {
    int next = (comm.rank() + 1) % comm.size();
    calls.addAll(List.of(halo::test, halo::test, halo::end, window::fence));
    calls.add(() -> window.put(Span.of(new long[64]), next, 8));
    calls.add(() -> window.startGet(next, 0, Span.of(new byte[40_000])).await());
    calls.add(() -> window.accumulate(Scale.ONE, Span.of(new double[500]), next, 1024));
    calls.add(() -> window.fetchAndAdd(next, 0, 1));
    calls.add(
        () -> {
          long[] back = new long[2000];
          long[] sent = new long[back.length];
          Arrays.fill(sent, Thread.currentThread().threadId());
          comm.sendReceive(comm.rank(), Span.of(sent), comm.rank(), Span.of(back), 3);
          assertThat(Arrays.equals(sent, back)).isTrue();
        });
  }

  private DeviceField addDeviceCalls(Device device, DoubleField twin) {
    DeviceField exchanged = grid.field("d").on(device, DOUBLE);
    DeviceField spare = grid.field("e").on(device, DOUBLE);
    calls.addAll(
        List.of(() -> spare.upload(twin), () -> spare.copyFrom(exchanged), device::finish));
    calls.add(() -> grid.field("more").on(device, DOUBLE).close());
    closes.add(spare::close);
    if (comm.size() == 1) {
      closes.add(() -> closeDevice(device));
    }
    return exchanged;
  }

  /** This is not refused under a running step, which then fails. */
  private void closeDevice(Device device) {
    device.close();
    deviceClosed = true;
  }

  private void check(long seed) {
    double[] expected = new double[array.length];
    Arrays.fill(expected, CANARY);
    layout
        .allocated()
        .forEach(
            (i, j, k) -> {
              int at = (int) layout.index(i, j, k);
              expected[at] = deviceClosed && array[at] == CANARY ? CANARY : value(i, j);
            });
    assertThat(Arrays.mismatch(array, expected)).as("first wrong, seed %d", seed).isEqualTo(-1);
  }
}
