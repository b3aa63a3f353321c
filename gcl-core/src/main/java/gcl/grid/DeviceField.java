package gcl.grid;

import gcl.route.Storage;
import java.lang.foreign.MemorySegment;

/**
 * A field in a device's memory, laid out as {@link #layout} says. It goes through the same
 * exchanges as any other field, alone or beside fields on the host.
 *
 * <p>Uploads, downloads and copies move all of the memory, ghosts and padding included, after
 * whatever is in the device's queue.
 */
public final class DeviceField extends GridField {
  private final Device device;
  private final Storage inside;

  DeviceField(Grid grid, Storage storage, Device device) {
    super(grid, storage);
    this.device = device;
    this.inside = storage;
  }

  /** Returns the device that it lies on. */
  public Device device() {
    return device;
  }

  /** Returns JOCL's {@code cl_mem} or JCuda's {@code CUdeviceptr}, valid until this is closed. */
  public <T> T handle(Class<T> type) {
    inside.requireOpen();
    return inside.deviceMemory().handle(type);
  }

  /** Fills this from a host field of the same type and layout, and waits for that. */
  public void upload(GridField from) {
    requireAlike(from);
    upload(from.segment());
  }

  /** Fills this from the start of a segment, and waits for that. */
  public void upload(MemorySegment from) {
    inside.deviceMemory().upload(fitted(from));
  }

  /** Copies this to a host field of the same type and layout, and waits for that. */
  public void download(GridField to) {
    requireAlike(to);
    download(to.segment());
  }

  /** Copies this to the start of a segment, and waits for that. */
  public void download(MemorySegment to) {
    inside.deviceMemory().download(fitted(to));
  }

  /** Queues a copy from a field of the same device, type and layout, and does not wait. */
  public void copyFrom(DeviceField source) {
    requireAlike(source);
    if (!source.device.equals(device)) {
      throw new IllegalArgumentException(
          source.inside + " is on another Device; download it, and upload that");
    }
    inside.deviceMemory().copyFrom(source.inside.deviceMemory());
  }

  private void requireAlike(GridField other) {
    inside.requireOpen();
    if (other instanceof DeviceField twin) {
      twin.inside.requireOpen();
    }
    if (other.type() != type() || !other.layout().equals(layout())) {
      throw new IllegalArgumentException(
          "%s and %s differ in type or layout; make both from one FieldSpec"
              .formatted(this, other));
    }
  }

  private MemorySegment fitted(MemorySegment segment) {
    inside.requireOpen();
    long bytes = inside.shape().bytes();
    if (segment.byteSize() < bytes) {
      throw new IllegalArgumentException(
          "%s has %d bytes but the segment has %d; size that by layout().length()"
              .formatted(inside, bytes, segment.byteSize()));
    }
    return segment.asSlice(0, bytes);
  }
}
