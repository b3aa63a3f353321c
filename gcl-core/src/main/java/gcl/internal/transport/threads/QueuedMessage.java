package gcl.internal.transport.threads;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import gcl.comm.Status;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A message. Its sender publishes it through the receiver's {@link Inbox}. */
abstract sealed class QueuedMessage {
  private static final AtomicBoolean NEVER = new AtomicBoolean();

  final long space;
  final int source;
  final int tag;

  /** The next in the inbox, where it is accessed with acquire and release. */
  @Nullable QueuedMessage later;

  /** The next in the mailbox, which only the receiver touches. */
  @Nullable QueuedMessage next;

  private QueuedMessage(long space, int source, int tag) {
    this.space = space;
    this.source = source;
    this.tag = tag;
  }

  /** Returns a message with its own copy of {@code data}. */
  static QueuedMessage copying(long space, int source, int tag, MemorySegment data) {
    return data.byteSize() <= Words.CAPACITY && data.byteSize() % Long.BYTES == 0
        ? new Words(space, source, tag, data)
        : new Lent(space, source, tag, MemorySegment.ofArray(data.toArray(JAVA_BYTE)), NEVER);
  }

  abstract long bytes();

  abstract void copyTo(MemorySegment into);

  /** Returns whether the sender may have changed the data before {@link #copyTo} had read it. */
  boolean wasCancelled() {
    return false;
  }

  /** Tells the sender that the receiver has done with the data. */
  void release() {}

  Status status() {
    return new Status(source, tag, bytes());
  }

  /** A scalar or a collective's header, held in fields so that it costs no further cache miss. */
  static final class Words extends QueuedMessage {
    static final int CAPACITY = 3 * Long.BYTES;

    private final int bytes;
    private final long first;
    private final long second;
    private final long third;

    Words(long space, int source, int tag, MemorySegment data) {
      super(space, source, tag);
      bytes = (int) data.byteSize();
      first = get(data, 0);
      second = get(data, Long.BYTES);
      third = get(data, 2 * Long.BYTES);
    }

    @Override
    long bytes() {
      return bytes;
    }

    @Override
    void copyTo(MemorySegment into) {
      set(into, 0, first);
      set(into, Long.BYTES, second);
      set(into, 2 * Long.BYTES, third);
    }

    private long get(MemorySegment data, int offset) {
      return offset < bytes ? data.get(JAVA_LONG_UNALIGNED, offset) : 0;
    }

    private void set(MemorySegment into, int offset, long word) {
      if (offset < bytes) {
        into.set(JAVA_LONG_UNALIGNED, offset, word);
      }
    }
  }

  /** Data that the receiver copies from where it lies. */
  static final class Lent extends QueuedMessage {
    private final MemorySegment data;
    volatile boolean held;
    private final AtomicBoolean allCancelled;
    private volatile boolean cancelled;

    /** Takes the flag by which the sender cancels all that it has lent. */
    Lent(long space, int source, int tag, MemorySegment data, AtomicBoolean allCancelled) {
      super(space, source, tag);
      this.allCancelled = allCancelled;
      this.data = data;
    }

    @Override
    long bytes() {
      return data.byteSize();
    }

    @Override
    void copyTo(MemorySegment into) {
      into.copyFrom(data);
    }

    void cancel() {
      cancelled = true;
      VarHandle.storeStoreFence(); // before the sender's next writes to the data
    }

    @Override
    boolean wasCancelled() {
      VarHandle.acquireFence(); // after the reads of the data
      return cancelled || allCancelled.get();
    }

    @Override
    void release() {
      held = false;
    }
  }
}
