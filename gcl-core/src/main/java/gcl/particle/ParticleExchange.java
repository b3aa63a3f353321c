package gcl.particle;

import gcl.comm.Reduction;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refreshes some attributes of the current ghosts, or combines them into their owners. It is
 * planned anew by every {@link Particles#findGhosts}; a step then allocates nothing.
 *
 * <p>It runs as a {@link HaloExchange} does, with the same routes, modes and contract: its calls
 * are collective, and all ranks use the same form.
 */
public final class ParticleExchange implements AutoCloseable {
  /**
   * What serves one set of ghosts.
   *
   * @param offsets adds their shifts to the positions on a device, if those are exchanged
   */
  private record Planned(GhostSet ghosts, HaloExchange halo, Optional<HaloExchange> offsets) {}

  private final Particles particles;
  private final List<Attribute<?>> onHost;
  private final List<DeviceAttribute> onDevice;
  private final boolean hostPositions;
  private final @Nullable DeviceAttribute devicePositions;
  private @Nullable Planned planned;
  private @Nullable HaloExchange begun;
  private boolean refreshing;
  private boolean closed;

  ParticleExchange(Particles particles, List<Attribute<?>> onHost, List<DeviceAttribute> onDevice) {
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

  /** Gives the ghosts their owners' values. Their positions keep their shifts. */
  public void exchange() {
    Planned plan = readyToRefresh();
    plan.halo.exchange();
    shift(plan);
  }

  /**
   * Starts {@link #exchange} and returns, with no wait for any other rank. Until {@link #end}, the
   * owned particles' values may be read but not written, and the ghosts' are off limits.
   */
  public void begin() {
    begin(readyToRefresh().halo);
    refreshing = true;
  }

  /**
   * Combines each ghost's values into its owner's, and leaves the ghosts as they are. An owner
   * takes the ghosts of its own rank first and then the others' by ascending rank, so the same
   * particles on the same process grid give the same bits in every run.
   */
  public void accumulate(Reduction reduction) {
    reverse(reduction).exchange();
  }

  /**
   * Starts {@link #accumulate}. Until {@link #end}, the ghosts' values may be read but not written,
   * and the owned particles' are off limits. The first call after {@link Particles#findGhosts}
   * plans the way back, and so waits for the other ranks.
   */
  public void beginAccumulate(Reduction reduction) {
    begin(reverse(reduction));
    refreshing = false;
  }

  /** Completes what {@link #begin} or {@link #beginAccumulate} started. */
  public void end() {
    Planned plan = current();
    HaloExchange open = begun;
    if (open == null) {
      throw new IllegalStateException(this + " has not begun; call begin() first");
    }
    begun = null;
    open.end();
    if (refreshing) {
      shift(plan);
    }
  }

  /** Returns one line that says which route the current ghosts take, and why. */
  public String describe() {
    return current().halo.describe();
  }

  /**
   * Spares later searches for ghosts the planning of this. All ranks close it between the same two.
   *
   * @throws IllegalStateException if it has begun and not ended
   */
  @Override
  public void close() {
    requireEnded();
    unplan();
    closed = true;
    particles.forget(this);
  }

  @Override
  public String toString() {
    return Stream.concat(onHost.stream(), onDevice.stream())
        .map(Object::toString)
        .collect(Collectors.joining(", ", "the exchange of ", ""));
  }

  /** Collective. */
  void plan(GhostSet ghosts, Views views) {
    List<GridField> fields =
        Stream.concat(onHost.stream().map(views::of), onDevice.stream().map(DeviceAttribute::field))
            .toList();
    HaloExchange halo = views.plan(ghosts.listings(), fields);
    Optional<HaloExchange> offsets =
        Optional.ofNullable(devicePositions)
            .map(twin -> views.plan(ghosts.offsetListings(), List.of(twin.field())));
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

  private void begin(HaloExchange halo) {
    halo.begin();
    begun = halo;
  }

  private void shift(Planned plan) {
    if (hostPositions) {
      plan.ghosts.shift(particles.positions().array());
    }
    plan.offsets.ifPresent(offsets -> offsets.accumulate(Reduction.SUM));
  }

  private HaloExchange reverse(Reduction reduction) {
    requireEnded();
    if (hostPositions || devicePositions != null) {
      throw new IllegalArgumentException(
          this + " cannot accumulate positions, which are shifted; make one without them");
    }
    return current().halo.reverse(reduction);
  }

  private Planned readyToRefresh() {
    requireEnded();
    Planned plan = current();
    if (devicePositions != null) {
      devicePositions.requireUploaded();
    }
    return plan;
  }

  private Planned current() {
    if (closed) {
      throw new IllegalStateException(this + " is closed; use it before it or its particles close");
    }
    if (planned == null) {
      throw new IllegalStateException(
          "rank %d: %s has no ghosts to serve; call findGhosts after add, removeIf, reorder or migrate"
              .formatted(particles.communicator().rank(), this));
    }
    return planned;
  }
}
