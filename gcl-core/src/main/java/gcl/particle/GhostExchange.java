package gcl.particle;

import gcl.comm.Reduction;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.internal.spi.RankLock;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@link ParticleExchange} and its reverses: the attributes, and the halo exchange
 * that serves them for the current ghosts.
 */
final class GhostExchange {
  /**
   * What serves one set of ghosts.
   *
   * @param offsets adds their shifts to the positions on a device, if those are exchanged
   */
  private record Planned(GhostSet ghosts, HaloExchange halo, Optional<HaloExchange> offsets) {}

  private final Particles particles;
  private final List<ParticleAttribute<?>> onHost;
  private final List<DeviceAttribute> onDevice;
  private final boolean hostPositions;
  private final @Nullable DeviceAttribute devicePositions;
  private @Nullable Planned planned;
  private @Nullable HaloExchange begun;
  private boolean closed;

  GhostExchange(
      Particles particles, List<ParticleAttribute<?>> onHost, List<DeviceAttribute> onDevice) {
    this.particles = particles;
    this.onHost = onHost;
    this.onDevice = onDevice;
    hostPositions = onHost.contains(particles.positions());
    devicePositions =
        onDevice.stream()
            .filter(twin -> twin.attribute().equals(particles.positions()))
            .findAny()
            .orElse(null);
  }

  RankLock enter() {
    return particles.arrays().enter();
  }

  List<ParticleAttribute<?>> attributes() {
    return Stream.concat(onHost.stream(), onDevice.stream().map(DeviceAttribute::attribute))
        .toList();
  }

  /** Returns the exchange from owners to ghosts, which {@link #shift} must follow. */
  HaloExchange forward() {
    requireEnded();
    Planned plan = current();
    if (devicePositions != null) {
      devicePositions.requireUploaded();
    }
    return plan.halo;
  }

  /** Returns the exchange from ghosts to owners. The first call for these ghosts is collective. */
  HaloExchange reverse(Reduction reduction) {
    requireEnded();
    return current().halo.reverse(reduction);
  }

  /** Notes that a step was cut short, since the next ghosts would otherwise get a new exchange. */
  void fail(Throwable cause) {
    particles.arrays().failure().record(cause);
  }

  void begin(HaloExchange halo) {
    halo.begin();
    begun = halo;
  }

  void end() {
    HaloExchange open = Objects.requireNonNull(begun);
    begun = null;
    open.end();
  }

  /** Turns the ghosts' positions, if they are among the attributes, into those of the images. */
  void shift() {
    Planned plan = current();
    if (hostPositions) {
      plan.ghosts.shift(particles.positions().array());
    }
    plan.offsets.ifPresent(offsets -> offsets.accumulate(Reduction.SUM));
  }

  boolean hasPositions() {
    return hostPositions || devicePositions != null;
  }

  String describe() {
    return current().halo.describe();
  }

  void close() {
    requireEnded();
    unplan();
    closed = true;
    particles.ghosting().unregister(this);
  }

  @Override
  public String toString() {
    return Stream.concat(onHost.stream(), onDevice.stream())
        .map(Object::toString)
        .collect(Collectors.joining(", ", "the exchange of ", ""));
  }

  /** Collective. */
  void plan(GhostSet ghosts, AttributeFields attributeFields) {
    List<GridField> fields =
        Stream.concat(
                onHost.stream().map(attributeFields::of),
                onDevice.stream().map(DeviceAttribute::field))
            .toList();
    HaloExchange halo = attributeFields.plan(ghosts.listings(), fields);
    Optional<HaloExchange> offsets =
        Optional.ofNullable(devicePositions)
            .map(twin -> attributeFields.plan(ghosts.offsetListings(), List.of(twin.field())));
    offsets.ifPresent(each -> each.reverse(Reduction.SUM)); // now, while nothing is in flight
    planned = new Planned(ghosts, halo, offsets);
  }

  void unplan() {
    if (planned != null) {
      planned.halo.close();
      planned.offsets.ifPresent(HaloExchange::close);
      planned = null;
    }
  }

  void requireEnded() {
    if (begun != null) {
      throw new IllegalStateException(this + " has begun and not ended; call end() first");
    }
  }

  void requirePlanned() {
    current();
  }

  private Planned current() {
    if (closed) {
      throw new IllegalStateException(this + " is closed; use it before it or its particles close");
    }
    particles.arrays().requireOpen();
    if (planned == null) {
      throw new IllegalStateException(
          "rank %d: %s has no ghosts to serve; call findGhosts after add, removeIf, reorder or migrate"
              .formatted(particles.communicator().rank(), this));
    }
    return planned;
  }
}
