package gcl.transport.threads;

import gcl.os.Block;
import gcl.transport.SharedHeap;
import gcl.transport.SharedMemory;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Objects and memory on their way from one thread rank to another. */
final class Handles implements SharedHeap, SharedMemory {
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
  public boolean reaches(int rank) {
    return true;
  }

  @Override
  public Optional<Offer> offer(long bytes) {
    Block whole = Block.allocate(bytes);
    var holders = new AtomicInteger(2);
    long handle = put(share(whole, holders));
    return Optional.of(
        new Offer(share(whole, holders), handle, () -> remove(handle).ifPresent(Block::close)));
  }

  @Override
  public Optional<Block> attach(int rank, long handle, long bytes) {
    return remove(handle);
  }

  private Optional<Block> remove(long handle) {
    return Optional.ofNullable((Block) kept.remove(handle));
  }

  /** Closing a block zeroes it, so only the last holder does. */
  private static Block share(Block whole, AtomicInteger holders) {
    var closed = new AtomicBoolean();
    return new Block(
        whole.segment(),
        () -> {
          if (!closed.getAndSet(true) && holders.decrementAndGet() == 0) {
            whole.close();
          }
        });
  }
}
