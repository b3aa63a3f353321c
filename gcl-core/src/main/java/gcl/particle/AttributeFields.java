package gcl.particle;

import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.internal.field.GridAccess;
import gcl.internal.plan.PeerIndices;
import gcl.internal.runtime.GroupCommunicator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The attributes as fields of one capacity, which is what the index-list exchange moves: on the
 * host they lie in the attributes' own arrays. Each is made when it is first asked for.
 */
final class AttributeFields implements AutoCloseable {
  private record Placed(ParticleAttribute<?> attribute, Device device) {}

  private final Grid grid;
  private final Map<ParticleAttribute<?>, GridField> onHost = new HashMap<>();
  private final Map<Placed, DeviceField> onDevices = new HashMap<>();
  private @Nullable List<PeerIndices> linked;

  AttributeFields(GroupCommunicator comm, int capacity) {
    grid = GridAccess.listGrid(comm, capacity);
  }

  GridField of(ParticleAttribute<?> attribute) {
    return onHost.computeIfAbsent(attribute, _ -> attribute.column().field(spec(attribute)));
  }

  DeviceField of(ParticleAttribute<?> attribute, Device device) {
    return onDevices.computeIfAbsent(
        new Placed(attribute, device), _ -> spec(attribute).on(device, attribute.type()));
  }

  /** Plans the exchange of some of these fields along lists. Collective. */
  @SuppressWarnings("ReferenceEquality") // all ranks must decide alike, whatever their lists hold
  HaloExchange plan(List<PeerIndices> listings, List<GridField> fields) {
    if (listings != linked) {
      GridAccess.link(grid, listings);
      linked = listings;
    }
    return HaloExchange.plan(fields.toArray(GridField[]::new));
  }

  @Override
  public void close() {
    grid.close();
  }

  private FieldSpec spec(ParticleAttribute<?> attribute) {
    return grid.field(attribute.name()).components(attribute.components());
  }
}
