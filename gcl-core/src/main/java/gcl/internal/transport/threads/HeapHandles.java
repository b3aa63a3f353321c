package gcl.internal.transport.threads;

import gcl.internal.os.NativeBuffer;
import gcl.internal.os.Resources;
import gcl.internal.transport.SharedHeap;
import gcl.internal.transport.SharedMemory;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Objects and memory on their way from one thread rank to another. */
final class HeapHandles implements SharedHeap, SharedMemory {
  private final Map<Long, Object> kept = new ConcurrentHashMap<>();
  private final AtomicLong last = new AtomicLong();

  @Override
  public long put(Object object) {
    long handle = last.incrementAndGet();
    kept.put(handle, object);
    return handle;
  }

  @Override
  public <T> T take(long handle, Class<T> type) {
    Object object = kept.remove(handle);
    if (object == null) {
      throw new IllegalStateException("nothing is kept under handle " + handle);
    }
    return type.cast(object);
  }

  @Override
  public boolean hasOtherProcesses() {
    return false;
  }

  @Override
  public Optional<Offer> offer(long bytes) {
    var shared = new Shared(NativeBuffer.allocate(bytes), new AtomicInteger());
    long handle = put(shared);
    return Optional.of(new Offer(shared.share(), handle, () -> kept.remove(handle)));
  }

  @Override
  public Optional<NativeBuffer> attach(int rank, long handle, long bytes) {
    return Optional.ofNullable((Shared) kept.get(handle)).map(Shared::share);
  }

  /** Closing a block zeroes it, so only the last holder does. */
  private record Shared(NativeBuffer whole, AtomicInteger holders) {
    NativeBuffer share() {
      holders.incrementAndGet();
      return new NativeBuffer(
          whole.segment(),
          Resources.once(
              () -> {
                if (holders.decrementAndGet() == 0) {
                  whole.close();
                }
              }));
    }
  }
}
