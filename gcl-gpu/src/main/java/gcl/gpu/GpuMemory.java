package gcl.gpu;

import gcl.device.Accelerator;
import gcl.device.DeviceMemory;
import gcl.gpu.driver.Buffer;
import gcl.gpu.route.WorkQueue;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;

/** A field's buffer. */
final class GpuMemory implements DeviceMemory {
  final ScalarType type;
  final Layout layout;
  final Buffer buffer;
  private final GpuDevice device;
  private final WorkQueue queue;

  GpuMemory(GpuDevice device, WorkQueue queue, ScalarType type, Layout layout, Buffer buffer) {
    this.device = device;
    this.queue = queue;
    this.type = type;
    this.layout = layout;
    this.buffer = buffer;
  }

  @Override
  public Accelerator device() {
    return device;
  }

  @Override
  public void upload(MemorySegment from, long offset) {
    queue.upload(from, buffer, offset);
  }

  @Override
  public void download(long offset, MemorySegment to) {
    queue.download(buffer, offset, to);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // a copy onto itself, which drivers refuse, is no copy
  public void copyFrom(DeviceMemory source) {
    if (source != this && layout.length() > 0) {
      queue.driver().copy(((GpuMemory) source).buffer, buffer, layout.length() * type.bytes());
    }
  }

  @Override
  public <T> T handle(Class<T> wanted) {
    String api = queue.driver().traits().api();
    Object handle = wanted == Buffer.class ? buffer : buffer.handle();
    if (!wanted.isInstance(handle)) {
      throw new IllegalArgumentException(
          "a field on %s has no %s; ask for %s"
              .formatted(api, wanted.getSimpleName(), handle.getClass().getSimpleName()));
    }
    return wanted.cast(handle);
  }

  @Override
  public void close() {
    if (queue.isSound()) {
      queue.finish();
      device.free(this);
    }
  }
}
