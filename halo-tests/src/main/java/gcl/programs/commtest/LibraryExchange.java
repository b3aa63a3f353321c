package gcl.programs.commtest;

import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DistributedField;
import gcl.grid.GridField;
import gcl.halo.Counters;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.programs.AnyGrid;
import gcl.programs.commtest.TracerExchange.ExchangeStats;
import gcl.programs.commtest.TracerExchange.ExchangeStats.ExchangePhase;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.stream.Gatherers;

/** The library's exchange: one plan for each handler, run one after the other. */
sealed class LibraryExchange implements TracerExchange {
  private final List<HaloExchange> handlers;

  LibraryExchange(CommTestSetup setup, List<DistributedField> tracers) {
    Ghosts ghosts = Ghosts.ALL.lines(setup.domain().exchanged());
    handlers =
        tracers.stream()
            .gather(Gatherers.windowFixed(setup.tracersPerHandler()))
            .map(fields -> HaloExchange.plan(ghosts, fields.toArray(DistributedField[]::new)))
            .toList();
  }

  @Override
  public void step() {
    handlers.forEach(HaloExchange::exchange);
  }

  @Override
  public void tune() {
    if (Settings.load().get(Setting.ROUTE).isEmpty()) {
      handlers.forEach(HaloExchange::tune); // all but the first reuse its result
    }
  }

  @Override
  public void resetStats() {
    handlers.forEach(HaloExchange::resetCounters);
  }

  @Override
  public ExchangeStats stats(int steps) {
    var seconds = new EnumMap<ExchangePhase, Double>(ExchangePhase.class);
    for (HaloExchange handler : handlers) {
      Counters counters = handler.counters();
      seconds.merge(ExchangePhase.PACK, seconds(counters.pack()), Double::sum);
      seconds.merge(ExchangePhase.SEND, seconds(counters.send()), Double::sum);
      seconds.merge(ExchangePhase.WAIT, seconds(counters.waiting()), Double::sum);
      seconds.merge(ExchangePhase.UNPACK, seconds(counters.unpack()), Double::sum);
    }
    HaloExchange first = handlers.getFirst();
    return new ExchangeStats(
        seconds, first.counters().bytesLocal() / steps, List.copyOf(first.messageSizes().values()));
  }

  private static double seconds(Duration duration) {
    return (double) duration.toNanos() / 1e9;
  }

  @Override
  public String describe() {
    HaloExchange first = handlers.getFirst();
    boolean direct = first.route() == Route.STRAIGHT;
    return first.describe() + (direct ? "; it copies directly, which counts as unpack" : "");
  }

  /** The library's exchange of copies of the tracers on a device. The host's are for checking. */
  static final class DeviceExchange extends LibraryExchange {
    private final Device device;
    private final List<GridField> originals;
    private final List<DeviceField> copies;

    /** One for each subdomain. */
    private final List<DeviceField> spares;

    DeviceExchange(
        CommTestSetup setup, AnyGrid grid, List<DistributedField> originals, Device device) {
      this(
          setup,
          originals,
          originals.stream().map(field -> copy(grid, field, device)).toList(),
          copy(grid, originals.getFirst(), device),
          device);
    }

    private DeviceExchange(
        CommTestSetup setup,
        List<DistributedField> originals,
        List<DistributedField> copies,
        DistributedField spare,
        Device device) {
      super(setup, copies);
      this.device = device;
      this.originals = parts(originals, GridField.class);
      this.copies = parts(copies, DeviceField.class);
      this.spares = parts(List.of(spare), DeviceField.class);
    }

    @Override
    public void step() {
      super.step();
      device.finish();
    }

    @Override
    public void stepOnTracers() {
      for (int n = 0; n < copies.size(); n++) {
        copies.get(n).upload(originals.get(n));
      }
      super.step();
      for (int n = 0; n < copies.size(); n++) {
        copies.get(n).download(originals.get(n));
      }
    }

    @Override
    public void prepare(List<Tracers> tracers) {
      for (int n = 0; n < copies.size(); n++) {
        copies.get(n).copyFrom(spares.get(n % spares.size()));
      }
      device.finish();
    }

    @Override
    public void tune() {}

    private static DistributedField copy(AnyGrid grid, DistributedField original, Device device) {
      return grid.field(original.name(), spec -> spec.on(device, original.type()));
    }

    private static <F> List<F> parts(List<DistributedField> fields, Class<F> kind) {
      return fields.stream()
          .flatMap(field -> AnyGrid.parts(field).stream())
          .map(kind::cast)
          .toList();
    }
  }
}
