package gcl.internal.spi;

import java.lang.foreign.MemorySegment;

/** A field's memory on a device. All work on it is ordered by the device's queue. */
public interface DeviceMemory {
  Accelerator device();

  /** Fills it from a segment of its size, and waits for that. */
  default void upload(MemorySegment from) {
    upload(from, 0);
  }

  /** Fills a part of it, which the caller has checked to lie within it. */
  void upload(MemorySegment from, long offset);

  /** Copies it to a segment of its size, and waits for that. */
  default void download(MemorySegment to) {
    download(0, to);
  }

  /** Copies a part of it, which the caller has checked to lie within it. */
  void download(long offset, MemorySegment to);

  /** Queues a copy from other memory of the same size and device. */
  void copyFrom(DeviceMemory source);

  /** Returns whether other memory of the same device is known to share bytes with this. */
  boolean overlaps(DeviceMemory other);

  /** Returns the object of this type that the programming interface knows the memory by. */
  <T> T handle(Class<T> type);

  /** Waits for the queue, and frees the memory unless it is the user's. */
  void close();
}
