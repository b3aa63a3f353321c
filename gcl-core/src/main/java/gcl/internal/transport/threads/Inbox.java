package gcl.internal.transport.threads;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The messages that any rank has sent to one rank: Vyukov's linked queue for many producers and one
 * consumer. A sender swaps itself in as the newest and then links the one before to it. The owner
 * watches the link of the message that it took last, so that one stays in the queue until the next
 * is taken.
 */
final class Inbox {
  // The two ends sit amid unused slots, so that nothing else shares their cache lines.
  private static final int NEWEST = 32;
  private static final int TAKEN = 2 * NEWEST;

  private static final VarHandle LATER =
      ConstantBootstraps.fieldVarHandle(
          MethodHandles.lookup(),
          "later",
          VarHandle.class,
          QueuedMessage.class,
          QueuedMessage.class);

  private final AtomicReferenceArray<QueuedMessage> ends = new AtomicReferenceArray<>(3 * NEWEST);
  private volatile @Nullable Thread sleeper;

  Inbox() {
    QueuedMessage none = QueuedMessage.copying(0, 0, 0, MemorySegment.NULL);
    ends.set(NEWEST, none);
    ends.set(TAKEN, none);
  }

  void add(QueuedMessage message) {
    LATER.setRelease(ends.getAndSet(NEWEST, message), message);
    LockSupport.unpark(sleeper);
  }

  /** Returns the oldest message that has not been taken, or null. */
  @Nullable QueuedMessage take() {
    QueuedMessage taken = ends.getPlain(TAKEN);
    var message = (QueuedMessage) LATER.getAcquire(taken);
    if (message != null) {
      taken.later = null; // ready for its sender to use again, and no chain for the collector
      ends.setPlain(TAKEN, message);
    }
    return message;
  }

  /** Sleeps until a message comes, or for {@code nanos} at most. */
  void sleep(long nanos) {
    sleeper = Thread.currentThread();
    if (ends.get(NEWEST).equals(ends.getPlain(TAKEN))) {
      LockSupport.parkNanos(nanos);
    }
    sleeper = null;
  }
}
