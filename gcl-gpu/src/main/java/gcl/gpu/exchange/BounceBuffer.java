package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.Event;
import gcl.gpu.driver.HostMemory;
import java.lang.foreign.MemorySegment;

/**
 * Pinned memory through which any segment goes to and from a device, piece by piece. The host
 * copies one half while the device copies the other.
 */
final class BounceBuffer {
  private static final long PIECE_BYTES = 2 << 20;

  private final WorkQueue queue;
  private final HostMemory memory;
  private final Event[] copied;

  BounceBuffer(WorkQueue queue, Driver driver) {
    this.queue = queue;
    memory = driver.pinned(2 * PIECE_BYTES);
    copied = new Event[] {driver.event(), driver.event()};
  }

  /** Returns when the last piece is queued. The queue must be finished before the next call. */
  void upload(MemorySegment from, Buffer to, long offset) {
    for (long at = 0; at < from.byteSize(); at += PIECE_BYTES) {
      queue.await(copied[half(at)]);
      MemorySegment piece = piece(from, at);
      queue.driver().upload(piece.copyFrom(from.asSlice(at, piece.byteSize())), to, offset + at);
      copied[half(at)].set();
    }
  }

  void download(Buffer from, long offset, MemorySegment to) {
    for (long at = -PIECE_BYTES; at < to.byteSize(); at += PIECE_BYTES) {
      long next = at + PIECE_BYTES;
      if (next < to.byteSize()) {
        queue.driver().download(from, offset + next, piece(to, next));
        copied[half(next)].set();
      }
      if (at >= 0) {
        queue.await(copied[half(at)]);
        queue.requireExecutorsSound();
        to.asSlice(at).copyFrom(piece(to, at));
      }
    }
  }

  void close() {
    for (Event event : copied) {
      event.close();
    }
    memory.close();
  }

  private static int half(long at) {
    return (int) (at / PIECE_BYTES % 2);
  }

  private MemorySegment piece(MemorySegment whole, long at) {
    return memory
        .segment()
        .asSlice(half(at) * PIECE_BYTES, Math.min(PIECE_BYTES, whole.byteSize() - at));
  }
}
