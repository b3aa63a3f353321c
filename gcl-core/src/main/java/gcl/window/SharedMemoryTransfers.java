package gcl.window;

import gcl.internal.runtime.RankContext;
import gcl.internal.transport.mpi.binding.MpiWindow.Atomic;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;

/** One thread's transfers with the parts that are mapped here. Each is over when it returns. */
final class SharedMemoryTransfers {
  private static final int NO_LOCK = -1;

  private final RankContext self;
  private final Adder adder = new Adder();
  private int held = NO_LOCK;

  SharedMemoryTransfers(RankContext self) {
    this.self = self;
  }

  void run(TransferCall call, WindowPart part) {
    switch (call.verb()) {
      case PUT -> Copier.inward(call.memory(), call.here(), part.data, call.there());
      case GET -> Copier.outward(part.data, call.there(), call.memory(), call.here());
      case ACCUMULATE -> accumulate(call, part);
    }
  }

  void accumulate(
      Scale scale, ScalarType type, MemorySegment source, WindowPart part, long offset) {
    try {
      add(scale, type, source, 0, part, offset, source.byteSize());
    } finally {
      release(part);
    }
  }

  long atomic(
      Atomic atomic, ScalarType type, WindowPart part, long offset, long value, long expected) {
    try {
      hold(part, WindowPart.lockOf(offset));
      return part.update(atomic, type, offset, value, expected);
    } finally {
      release(part);
    }
  }

  private void accumulate(TransferCall call, WindowPart part) {
    var read = new Cursor(call.here());
    var write = new Cursor(call.there());
    try {
      for (long left = call.here().bytes(); left > 0; ) {
        long bytes = Math.min(read.left(), write.left());
        add(call.scale(), call.type(), call.memory(), read.at(), part, write.at(), bytes);
        read.skip(bytes);
        write.skip(bytes);
        left -= bytes;
      }
    } finally {
      release(part);
    }
  }

  private void add(
      Scale scale,
      ScalarType type,
      MemorySegment source,
      long from,
      WindowPart part,
      long to,
      long all) {
    for (long done = 0; done < all; ) {
      long bytes =
          Math.min(all - done, WindowPart.restOfStripe(to + done, scale.elementBytes(type)));
      hold(part, WindowPart.lockOf(to + done));
      adder.add(scale, type, source, from + done, part.data, to + done, bytes);
      done += bytes;
    }
  }

  /** A thread holds one lock at most, so locks cannot deadlock. */
  private void hold(WindowPart part, int lock) {
    if (lock != held) {
      release(part);
      if (!part.tryLock(lock)) {
        self.awaitThread(() -> part.tryLock(lock), "another accumulate on the same window");
      }
      held = lock;
    }
  }

  private void release(WindowPart part) {
    if (held != NO_LOCK) {
      part.unlock(held);
      held = NO_LOCK;
    }
  }
}
