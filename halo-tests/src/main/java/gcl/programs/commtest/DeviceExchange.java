package gcl.programs.commtest;

import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.GridField;
import java.util.List;

/** The library's exchange of twins of the tracers on a device. The host's are for checking. */
final class DeviceExchange implements TracerExchange {
  private final Device device;
  private final List<GridField> originals;
  private final List<DeviceField> twins;
  private final DeviceField spare;
  private final LibraryExchange library;

  DeviceExchange(CommTestSetup setup, List<GridField> originals, Device device) {
    this.device = device;
    this.originals = originals;
    twins = originals.stream().map(this::twin).toList();
    spare = twin(originals.getFirst());
    library = new LibraryExchange(setup, twins);
  }

  @Override
  public void step() {
    library.step();
    device.finish();
  }

  @Override
  public void stepOnTracers() {
    for (int n = 0; n < twins.size(); n++) {
      twins.get(n).upload(originals.get(n));
    }
    library.step();
    for (int n = 0; n < twins.size(); n++) {
      twins.get(n).download(originals.get(n));
    }
  }

  @Override
  public void prepare(Tracers tracers) {
    twins.forEach(twin -> twin.copyFrom(spare));
    device.finish();
  }

  @Override
  public void resetStats() {
    library.resetStats();
  }

  @Override
  public ExchangeStats stats(int steps) {
    return library.stats(steps);
  }

  @Override
  public String describe() {
    return library.describe();
  }

  private DeviceField twin(GridField original) {
    return original.grid().field(original.name()).on(device, original.type());
  }
}
