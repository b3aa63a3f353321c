package gcl.io;

import gcl.internal.os.Scratch;
import gcl.io.CollectiveErrors.Step;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Says when one rank's writes are made, and so how long their buffers must last. It is local. */
sealed interface WriteSchedule {
  /** Returns memory that lasts until its write, which is {@code reused} if that comes at once. */
  MemorySegment buffer(Scratch reused, long bytes);

  void add(Step write);

  /** Returns how much a rank should pack before it sends. */
  long batchBytes();

  /** Makes each write as it is added, and leaves a failure to be settled. */
  record AtOnce(CollectiveErrors errors) implements WriteSchedule {
    @Override
    public MemorySegment buffer(Scratch reused, long bytes) {
      return reused.take(bytes);
    }

    @Override
    public void add(Step write) {
      errors.attempt(write);
    }

    /** With this much in hand, the others can write at the same time. */
    @Override
    public long batchBytes() {
      return 2L * FileStripes.BYTES;
    }
  }

  /** Keeps the writes of one record, for another thread to make. The next record has its memory. */
  final class Deferred implements WriteSchedule, AutoCloseable {
    private final List<Scratch> buffers = new ArrayList<>();
    private final List<Step> writes = new ArrayList<>();
    private int taken;

    @Override
    public MemorySegment buffer(Scratch reused, long bytes) {
      if (taken == buffers.size()) {
        buffers.add(new Scratch());
      }
      return buffers.get(taken++).take(bytes);
    }

    @Override
    public void add(Step write) {
      writes.add(write);
    }

    /** All ranks pack all their cells at the same time, as they have the room. */
    @Override
    public long batchBytes() {
      return Long.MAX_VALUE;
    }

    void write() throws IOException {
      for (Step write : writes) {
        write.run();
      }
    }

    /** Starts the next record, once nothing is being written. */
    void clear() {
      writes.clear();
      taken = 0;
    }

    @Override
    public void close() {
      buffers.forEach(Scratch::close);
    }
  }
}
