package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.memory.ScalarType.DOUBLE;

import gcl.comm.Communicator;
import gcl.geometry.Halo;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DeviceKernel;
import gcl.grid.DeviceMode;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.halo.HaloExchange;
import gcl.programs.KernelSource;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The contract of an exchange once more, on device fields, and what only a device can get wrong.
 */
final class DeviceChecks {
  private static final List<String> AS_ON_THE_HOST =
      List.of(
          "halo.random",
          "halo.orders",
          "halo.alone",
          "halo.one-way",
          "halo.reverse",
          "halo.mesh",
          "halo.seams",
          "halo.seams-adjoint",
          "halo.masks",
          "halo.planar",
          "halo.sparse",
          "global.coupling",
          "halo.walls",
          "halo.adjoint",
          "halo.walls-alone");
  private static final List<Check> OWN =
      List.of(
          PeriodicStrip.check("slow-reader", DeviceChecks::slowReader),
          PeriodicStrip.check("in-flight", DeviceChecks::inFlight),
          PeriodicStrip.check("many-fields", DeviceChecks::manyFields),
          PeriodicStrip.check("allocating", DeviceChecks::allocating),
          new Check("kernel", DeviceChecks::kernel),
          new Check("stencil", DeviceStencilCheck::run),
          new Check("ring", DeviceChecks::ring));

  /** It needs the choice of mode to be left to the library. */
  static final Check TUNING = new Check("device.tuning", DeviceStencilCheck::runWhileTuning);

  private static final double SLOW_SECONDS = 0.02;

  private DeviceChecks() {}

  /** Returns the checks of one mode, each of which opens a device of this kind for itself. */
  static List<Check> of(String kind, DeviceMode mode) {
    return Stream.concat(
            Checks.ALL.stream().filter(check -> AS_ON_THE_HOST.contains(check.name())),
            OWN.stream())
        .map(check -> onDevice(kind, mode, check))
        .toList();
  }

  /** Returns how an exchange on a device reaches the next rank. Collective. */
  static String describeExchange(Communicator comm, Device device) {
    try (Grid grid = Grid.of(comm.size()).periodic(X).halo(1).open(comm)) {
      return HaloExchange.plan(grid.field("u").on(device, DOUBLE)).describe().replace("\n", " ");
    }
  }

  static String prefix(DeviceMode mode) {
    return "device." + mode + ".";
  }

  private static Check onDevice(String kind, DeviceMode mode, Check check) {
    return new Check(
        prefix(mode) + check.name().substring(check.name().indexOf('.') + 1),
        (comm, run) -> {
          try (Device device = Device.open(comm, kind)) {
            device.use(mode);
            run.runOn(device);
            check.body().accept(comm, run);
          }
        });
  }

  /** A user's kernel runs before an exchange and after it, with no wait between. */
  private static void kernel(Communicator comm, CheckRun run) {
    Device device = run.device().orElseThrow();
    DeviceKernel add = device.load(KernelSource.of(device, DeviceChecks.class, "add"), "add");
    int nx = 45 * comm.size();
    try (Grid grid = Grid.of(nx, 7, 5).periodic(X).halo(Halo.of(1, 0, 0)).open(comm)) {
      DeviceField u = grid.field("u").on(device, DOUBLE);
      HaloExchange halo = HaloExchange.plan(u);
      add.launch(u.owned(), u, u.layout(), 1000, 1L << 33, 0.5, 0.25f);
      halo.exchange();
      add.launch(u.allocated(), u, u.layout(), 0, 0L, 0.0, 0f);
      double[] found = new double[(int) u.layout().length()];
      double[] expected = found.clone();
      u.download(MemorySegment.ofArray(found));
      u.allocated()
          .forEach(
              (i, j, k) ->
                  expected[(int) u.layout().index(i, j, k)] =
                      Math.floorMod(i, nx) + 1000 * j + 0x1p33 * k + 0.75 + i);
      run.expect("the field", found, expected);
    }
  }

  /** One rank's ghosts are read late by work that was queued first, while the others hurry on. */
  private static void slowReader(PeriodicStrip strip) {
    Communicator comm = strip.grid.communicator();
    DeviceField u = strip.field("u");
    DeviceField seen = strip.field("seen");
    Runnable delay = busyWork(strip.grid, strip.device());
    HaloExchange halo = HaloExchange.plan(u);
    for (int step = 0; step < 4; step++) {
      strip.fill(u, step);
      comm.barrier();
      if (comm.rank() == step / 2 % comm.size()) {
        delay.run();
      }
      seen.copyFrom(u);
      HaloChecks.exchange(halo, step % 2 == 0);
      strip.expect("the field as an earlier reader saw it", seen, step, false);
      strip.expect("the field", u, step, true);
    }
  }

  /** Returns what keeps the device busy for a while: as many copies as it takes on this one. */
  private static Runnable busyWork(Grid grid, Device device) {
    FieldSpec large = grid.field("large").components(4096);
    DeviceField from = large.on(device, DOUBLE);
    DeviceField to = large.on(device, DOUBLE);
    for (int copies = 1; ; copies *= 2) {
      int count = copies;
      Runnable work = () -> IntStream.range(0, count).forEach(_ -> to.copyFrom(from));
      device.finish();
      double start = grid.communicator().time();
      work.run();
      device.finish();
      if (grid.communicator().time() - start > SLOW_SECONDS) {
        return work;
      }
    }
  }

  /** The host looks only now and then, at copies, so that it runs well ahead of the device. */
  private static void inFlight(PeriodicStrip strip) {
    Communicator comm = strip.grid.communicator();
    int exchanges = 4;
    int steps = 1000;
    int stepsUnseen = 25;

    List<DeviceField> fields = strip.fields("u", exchanges);
    List<DeviceField> history = strip.fields("history", exchanges * stepsUnseen);
    List<DeviceField> data = strip.fields("data", 101); // so a stale step has other values
    IntStream.range(0, data.size()).forEach(n -> strip.fill(data.get(n), n));
    List<HaloExchange> halos = fields.stream().map(HaloExchange::plan).toList();
    for (int first = 0; first < steps * exchanges; first += history.size()) {
      for (int at = 0; at < history.size(); at += exchanges) {
        for (int n = 0; n < exchanges; n++) {
          fields.get(n).copyFrom(data.get((first + at + n) % data.size()));
          halos.get(n).begin();
        }
        for (int ended = 0; ended < exchanges; ended++) {
          int n = comm.rank() % 2 == 0 ? ended : exchanges - 1 - ended;
          halos.get(n).end();
          history.get(at + n).copyFrom(fields.get(n));
        }
      }
      for (int at = 0; at < history.size(); at++) {
        String what = "field %d at step %d".formatted(at % exchanges, (first + at) / exchanges);
        strip.expect(what, history.get(at), (first + at) % data.size(), true);
      }
    }
  }

  /** More fields than one launch can name. */
  private static void manyFields(PeriodicStrip strip) {
    List<DeviceField> fields = strip.fields("u", 130);
    HaloExchange halo = HaloExchange.plan(fields.toArray(GridField[]::new));
    for (int step = 0; step < 3; step++) {
      for (int n = 0; n < fields.size(); n++) {
        strip.fill(fields.get(n), n + step);
      }
      HaloChecks.exchange(halo, step == 1);
      for (int n = 0; n < fields.size(); n++) {
        strip.expect("field " + n, fields.get(n), n + step, true);
      }
    }
  }

  /** A driver may wait for every kernel to allocate or free, and a neighbour's may be waiting. */
  private static void allocating(PeriodicStrip strip) {
    Communicator comm = strip.grid.communicator();
    DeviceField u = strip.field("u");
    HaloExchange halo = HaloExchange.plan(u);
    for (int step = 0; step < 40; step++) {
      strip.fill(u, step);
      for (int again = 0; again < 2; again++) {
        if (comm.rank() == step % comm.size()) {
          strip.field("passing").close();
        }
        HaloChecks.exchange(halo, step % 4 < 2);
      }
      strip.expect("the field", u, step, true);
    }
  }

  /** Each rank sends the next 64 messages of 2^20 doubles, which become its lower ghosts. */
  private static void ring(Communicator comm, CheckRun run) {
    int length = 1 << 20;
    int ranks = comm.size();
    GridSpec spec = Grid.of(ranks, length).periodic(X).halo(new Halo(1, 0, 0, 0, 0, 0));
    try (Grid grid = spec.ranks(ranks, 1).open(comm)) {
      DeviceField u = grid.field("ring").axes(Y, X).on(run.device().orElseThrow(), DOUBLE);
      HaloExchange halo = HaloExchange.plan(u);
      double[] values = new double[2 * length];
      int before = Ring.previous(comm);
      for (int message = 0; message < 64; message++) {
        double own = (double) (message * ranks + comm.rank()) * length;
        double theirs = (double) (message * ranks + before) * length;
        for (int n = 0; n < length; n++) {
          values[length + n] = own + n;
        }
        u.upload(MemorySegment.ofArray(values));
        HaloChecks.exchange(halo, message % 2 == 0);
        u.download(MemorySegment.ofArray(values));
        int right = 0;
        while (right < length && values[right] == theirs + right) {
          right++;
        }
        run.expect("the number of right values in message " + message, right, length);
      }
    }
  }

  /** A small periodic grid, whose cells hold their position and the number of a data set. */
  private record PeriodicStrip(Grid grid, CheckRun run) {
    private static final int COLUMNS = 5;
    private static final int ROWS = 7;

    /** Returns a check that runs {@code body} on a new strip. */
    static Check check(String name, Consumer<PeriodicStrip> body) {
      return new Check(
          name,
          (comm, run) -> {
            GridSpec spec = Grid.of(COLUMNS * comm.size(), ROWS).periodic(X, Y).halo(2);
            try (Grid grid = spec.ranks(comm.size(), 1).open(comm)) {
              body.accept(new PeriodicStrip(grid, run));
            }
          });
    }

    Device device() {
      return run.device().orElseThrow();
    }

    DeviceField field(String name) {
      return grid.field(name).on(device(), DOUBLE);
    }

    List<DeviceField> fields(String name, int count) {
      return IntStream.range(0, count).mapToObj(n -> field(name + n)).toList();
    }

    void fill(DeviceField field, int set) {
      field.upload(MemorySegment.ofArray(image(field, set, false)));
    }

    void expect(String what, DeviceField field, int set, boolean exchanged) {
      double[] found = new double[(int) field.layout().length()];
      field.download(MemorySegment.ofArray(found));
      run.expect(what, found, image(field, set, exchanged));
    }

    private double[] image(DeviceField field, int set, boolean exchanged) {
      int columns = COLUMNS * grid.communicator().size();
      double[] values = new double[(int) field.layout().length()];
      Arrays.fill(values, Double.NaN);
      (exchanged ? field.allocated() : field.owned())
          .forEach(
              (i, j, k) ->
                  values[(int) field.layout().index(i, j, k)] =
                      Math.floorMod(i, columns)
                          + columns * (Math.floorMod(j, ROWS) + (double) ROWS * set));
      return values;
    }
  }
}
