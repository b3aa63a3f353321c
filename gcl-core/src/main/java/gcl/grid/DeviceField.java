package gcl.grid;

import gcl.internal.field.FieldStorage;
import java.lang.foreign.MemorySegment;

/**
 * A field in a device's memory, laid out as {@link #layout} says. It goes through the same
 * exchanges as any other field, alone or beside fields on the host.
 *
 * <p>Uploads, downloads and copies move all of the memory, ghosts and padding included, after
 * whatever is in the device's queue. So they throw for a field in an exchange that has begun and
 * not ended.
 */
public final class DeviceField extends GridField implements DeviceBuffer {
  private final Device device;

  DeviceField(Grid grid, FieldStorage storage, Device device) {
    super(grid, storage);
    this.device = device;
  }

  /** Returns the device that it lies on. */
  @Override
  public Device device() {
    return device;
  }

  /**
   * Returns JOCL's {@code cl_mem} or JCuda's {@code CUdeviceptr}, valid until this is closed. Ask
   * again after a {@link #swap}.
   */
  @Override
  public <T> T handle(Class<T> type) {
    storage.requireOpen();
    return storage.deviceMemory().handle(type);
  }

  /** Fills this from a host field of the same type and layout, and waits for that. */
  public void upload(GridField from) {
    requireAlike(from, "upload");
    upload(from.segment());
  }

  /** Fills this from the start of a segment, and waits for that. */
  public void upload(MemorySegment from) {
    storage.deviceMemory().upload(fitted(from, "upload", false));
  }

  /** Copies this to a host field of the same type and layout, and waits for that. */
  public void download(GridField to) {
    requireAlike(to, "download");
    download(to.segment());
  }

  /** Copies this to the start of a segment, and waits for that. */
  public void download(MemorySegment to) {
    storage.deviceMemory().download(fitted(to, "download", true));
  }

  /** Queues a copy from a field of the same device, type and layout, and does not wait. */
  public void copyFrom(DeviceField source) {
    requireAlike(source, "copyFrom");
    if (!source.device.equals(device)) {
      throw new IllegalArgumentException(
          source.storage + " is on another Device; download it, and upload that");
    }
    storage.deviceMemory().copyFrom(source.storage.deviceMemory());
  }

  private void requireAlike(GridField other, String call) {
    storage.requireFree(call);
    other.storage.requireFree(call);
    if (other.type() != type() || !other.layout().equals(layout())) {
      throw new IllegalArgumentException(
          "%s and %s differ in type or layout; make both from one FieldSpec"
              .formatted(this, other));
    }
  }

  private MemorySegment fitted(MemorySegment segment, String call, boolean writes) {
    storage.requireFree(call);
    long bytes = storage.signature().bytes();
    if (segment.byteSize() < bytes) {
      throw new IllegalArgumentException(
          "%s has %d bytes but the segment has %d; size that by layout().length()"
              .formatted(storage, bytes, segment.byteSize()));
    }
    MemorySegment part = segment.asSlice(0, bytes);
    storage.gridState().communicator().context().openExchanges().requireApart(call, part, writes);
    return part;
  }
}
