package gcl.transport.threads;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The parcels that any rank has sent to one rank, as a stack that its owner takes whole. */
final class Inbox {
  /** The top sits amid unused slots, so that no other object shares its cache lines. */
  private static final int TOP = 32;

  private final AtomicReferenceArray<@Nullable Parcel> slots = new AtomicReferenceArray<>(2 * TOP);
  private volatile @Nullable Thread sleeper;

  void add(Parcel parcel) {
    parcel.next = null;
    while (!slots.compareAndSet(TOP, parcel.next, parcel)) {
      parcel.next = slots.get(TOP);
    }
    LockSupport.unpark(sleeper);
  }

  /** Removes all parcels, and returns the oldest, which leads to the others. */
  @Nullable Parcel takeAll() {
    if (slots.getAcquire(TOP) == null) {
      return null;
    }
    Parcel oldest = null;
    for (Parcel parcel = slots.getAndSet(TOP, null); parcel != null; ) {
      Parcel older = parcel.next;
      parcel.next = oldest;
      oldest = parcel;
      parcel = older;
    }
    return oldest;
  }

  /** Sleeps until a parcel comes, or for {@code nanos} at most. */
  void sleep(long nanos) {
    sleeper = Thread.currentThread();
    if (slots.get(TOP) == null) {
      LockSupport.parkNanos(nanos);
    }
    sleeper = null;
  }
}
