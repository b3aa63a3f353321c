package gcl.particle;

import gcl.grid.Device;
import gcl.internal.spi.RankLock;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/**
 * Values that every particle has, such as its momentum or its id, in a plain array. Component
 * {@code c} of particle {@code n} is {@code array()[n * components() + c]}.
 *
 * @param <A> the array's type, such as {@code double[]}
 */
public final class ParticleAttribute<A> {
  private final Particles particles;
  private final String name;
  private final Column<A> column;
  private final Map<Device, DeviceAttribute> onDevices = new HashMap<>();

  ParticleAttribute(Particles particles, String name, Column<A> column) {
    this.particles = particles;
    this.name = name;
    this.column = column;
  }

  /**
   * Returns the values of the owned particles, then those of the ghosts, then spare room. It is no
   * copy. Ask again after {@link Particles#add}, {@link Particles#migrate} and {@link
   * Particles#findGhosts}, which move to a longer array when they need one. The old one then holds
   * NaN, or the least value of an integer type.
   */
  public A array() {
    particles.arrays().requireOpen();
    return column.array();
  }

  /** Returns the {@link #array} as memory, for code that takes attributes of any type. */
  public MemorySegment segment() {
    particles.arrays().requireOpen();
    return column.segment();
  }

  /**
   * Returns the twin of this attribute on a device, which must stay open as long as the particles.
   * This is not collective, and copies nothing.
   */
  public DeviceAttribute on(Device device) {
    try (RankLock _ = particles.arrays().enter()) {
      return onDevices.computeIfAbsent(device, _ -> new DeviceAttribute(this, device));
    }
  }

  /** Returns the name that errors use. */
  public String name() {
    return name;
  }

  /** Returns the type of the values. */
  public ScalarType type() {
    return column.type();
  }

  /** Returns the number of values that a particle has. */
  public int components() {
    return column.width();
  }

  @Override
  public String toString() {
    return "attribute \"%s\" (%d x %s)".formatted(name, components(), type());
  }

  Particles particles() {
    return particles;
  }

  Column<A> column() {
    return column;
  }
}
