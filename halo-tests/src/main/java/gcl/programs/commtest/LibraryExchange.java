package gcl.programs.commtest;

import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.GridField;
import gcl.halo.Counters;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.programs.commtest.TracerExchange.ExchangeStats;
import gcl.programs.commtest.TracerExchange.ExchangeStats.ExchangePhase;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.stream.Gatherers;

/** The library's exchange: one plan for each handler, run one after the other. */
sealed class LibraryExchange implements TracerExchange {
  private final List<HaloExchange> handlers;

  LibraryExchange(CommTestSetup setup, List<? extends GridField> tracers) {
    Ghosts ghosts = Ghosts.ALL.lines(setup.domain().exchanged());
    handlers =
        tracers.stream()
            .gather(Gatherers.windowFixed(setup.tracersPerHandler()))
            .map(fields -> HaloExchange.plan(ghosts, fields.toArray(GridField[]::new)))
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
    private final DeviceField spare;

    DeviceExchange(CommTestSetup setup, List<GridField> originals, Device device) {
      this(setup, originals, originals.stream().map(field -> copy(field, device)).toList(), device);
    }

    private DeviceExchange(
        CommTestSetup setup, List<GridField> originals, List<DeviceField> copies, Device device) {
      super(setup, copies);
      this.device = device;
      this.originals = originals;
      this.copies = copies;
      spare = copy(originals.getFirst(), device);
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
    public void prepare(Tracers tracers) {
      copies.forEach(copy -> copy.copyFrom(spare));
      device.finish();
    }

    @Override
    public void tune() {}

    private static DeviceField copy(GridField original, Device device) {
      return original.grid().field(original.name()).on(device, original.type());
    }
  }
}
