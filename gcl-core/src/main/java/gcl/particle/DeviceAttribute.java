package gcl.particle;

import gcl.grid.Device;
import gcl.grid.DeviceBuffer;
import gcl.grid.DeviceField;
import gcl.internal.spi.RankLock;
import gcl.memory.ScalarType;

/**
 * An attribute's twin in a device's memory, laid out as its array is. Kernels work on it, and a
 * {@link ParticleExchange} refreshes its ghosts there in the device's mode.
 *
 * <p>Particles are added, removed, reordered and migrated, and ghosts are found, on the host alone.
 * So {@link #download} before those calls. After them the twin has no set contents and may have
 * moved: {@link #upload} what kernels read, and ask for the {@link #handle} again. Kernels leave
 * the room beyond {@link Particles#size} alone, which is the library's.
 */
public final class DeviceAttribute implements DeviceBuffer {
  private final ParticleAttribute<?> attribute;
  private final Device device;

  /** The particles' arrangement when this was last uploaded, and when it was last handed out. */
  private long uploaded = -1;

  private long offered = -1;

  DeviceAttribute(ParticleAttribute<?> attribute, Device device) {
    this.attribute = attribute;
    this.device = device;
  }

  /** Returns the attribute on the host. */
  public ParticleAttribute<?> attribute() {
    return attribute;
  }

  @Override
  public ScalarType type() {
    return attribute.type();
  }

  /** Returns the device that this lies on. */
  @Override
  public Device device() {
    return device;
  }

  /** Returns JOCL's {@code cl_mem} or JCuda's {@code CUdeviceptr}. */
  @Override
  public <T> T handle(Class<T> type) {
    try (RankLock _ = attribute.particles().arrays().enter()) {
      T handle = field().handle(type);
      offered = arrangement();
      return handle;
    }
  }

  /** Fills this from the host's array, after whatever is in the device's queue, and waits. */
  public void upload() {
    try (RankLock _ = attribute.particles().arrays().enter()) {
      DeviceField field = field();
      attribute.particles().ghosting().prepareUpload(attribute);
      field.upload(attribute.column().segment());
      uploaded = arrangement();
      offered = uploaded;
    }
  }

  /** Copies this to the host's array, after whatever is in the device's queue, and waits. */
  public void download() {
    try (RankLock _ = attribute.particles().arrays().enter()) {
      DeviceField field = field();
      requireSince(offered, "download before they change, and upload after");
      field.download(attribute.column().segment());
    }
  }

  @Override
  public String toString() {
    return attribute + " on a device";
  }

  DeviceField field() {
    return attribute.particles().arrays().attributeFields().of(attribute, device);
  }

  void requireUploaded() {
    requireSince(uploaded, "upload it after findGhosts");
  }

  private void requireSince(long then, String remedy) {
    if (then != arrangement()) {
      throw new IllegalStateException(
          "rank %d: %s holds no values of the present particles; %s"
              .formatted(attribute.particles().communicator().rank(), this, remedy));
    }
  }

  private long arrangement() {
    return attribute.particles().ghosting().arrangement();
  }
}
