package gcl.internal.field;

import gcl.internal.os.NativeBuffer;
import gcl.internal.os.SharedSlab;
import gcl.internal.spi.DeviceMemory;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a field lies in, which is what two fields trade in a swap. The library's own
 * memory stays mapped as long as this is reachable.
 */
public final class FieldBuffer {
  /** Where the memory begins: its address, or its offset in the {@link #array}. */
  public final long address;

  /** The user's array, if the field lies in one. */
  public final @Nullable Object array;

  /** Where the host's other processes find it, if they can. */
  public final Optional<SharedSlab.Location> location;

  private final MemorySegment segment;
  private final @Nullable DeviceMemory deviceMemory;
  private final @Nullable HostCache cache;
  private Runnable release;
  private @Nullable NativeBuffer knownGhosts;

  /** Takes memory of the host, which {@code release} gives back. */
  public FieldBuffer(
      MemorySegment segment, Runnable release, Optional<SharedSlab.Location> location) {
    this.location = location;
    this.segment = segment;
    this.address = segment.address();
    this.array = segment.heapBase().orElse(null);
    this.deviceMemory = null;
    this.cache = null;
    this.release = release;
  }

  /** Takes memory on a device. */
  FieldBuffer(DeviceMemory memory, FieldSignature signature) {
    this.location = Optional.empty();
    this.segment = MemorySegment.NULL;
    this.address = 0;
    this.array = null;
    this.deviceMemory = memory;
    this.cache = new HostCache(memory, signature);
    this.release = memory::close;
  }

  public MemorySegment segment() {
    return segment;
  }

  /** Returns memory of the host that has the value at an offset, which a device's must fetch. */
  public MemorySegment segmentToRead(long offset) {
    return cache == null ? segment : cache.reach(offset, false);
  }

  /** Does the same for a value that is then set. */
  public MemorySegment segmentToWrite(long offset) {
    return cache == null ? segment : cache.reach(offset, true);
  }

  boolean isOnDevice() {
    return deviceMemory != null;
  }

  DeviceMemory deviceMemory() {
    return Objects.requireNonNull(deviceMemory);
  }

  /** Returns what the host has of a device's memory. */
  HostCache cache() {
    return Objects.requireNonNull(cache);
  }

  MemorySegment knownGhosts(long bytes) {
    if (knownGhosts == null) {
      knownGhosts = NativeBuffer.allocate(bytes);
    }
    return knownGhosts.segment();
  }

  /** Leaves the memory to the collector, so that a neighbour never reads released pages. */
  void abandon() {
    release = () -> {};
  }

  void close() {
    release.run();
    if (cache != null) {
      cache.releasePages();
    }
    if (knownGhosts != null) {
      knownGhosts.close();
    }
  }
}
