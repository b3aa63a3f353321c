package gcl.internal.transport.threads;

import org.jspecify.annotations.Nullable;

/**
 * Matches one rank's parcels and receives in one space of messages, oldest first. Both queues are
 * linked through their entries, so that a repeated transfer allocates nothing.
 */
final class Mailbox {
  private @Nullable QueuedMessage firstParcel;
  private @Nullable QueuedMessage lastParcel;
  private @Nullable Receive firstReceive;
  private @Nullable Receive lastReceive;

  void arrive(QueuedMessage parcel) {
    for (Receive before = null, r = firstReceive; r != null; before = r, r = r.next) {
      if (r.matches(parcel)) {
        unlink(before, r);
        r.take(parcel);
        return;
      }
    }
    parcel.next = null;
    if (lastParcel == null) {
      firstParcel = parcel;
    } else {
      lastParcel.next = parcel;
    }
    lastParcel = parcel;
  }

  void post(Receive receive) {
    for (QueuedMessage before = null, p = firstParcel; p != null; before = p, p = p.next) {
      if (receive.matches(p)) {
        unlink(before, p);
        receive.take(p);
        return;
      }
    }
    receive.next = null;
    if (lastReceive == null) {
      firstReceive = receive;
    } else {
      lastReceive.next = receive;
    }
    lastReceive = receive;
  }

  @Nullable QueuedMessage peek(int from, int tag) {
    QueuedMessage parcel = firstParcel;
    while (parcel != null && !Receive.matches(from, tag, parcel)) {
      parcel = parcel.next;
    }
    return parcel;
  }

  void withdraw(Receive receive) {
    for (Receive before = null, r = firstReceive; r != null; before = r, r = r.next) {
      if (r.equals(receive)) {
        unlink(before, r);
        return;
      }
    }
  }

  boolean expectsNothing() {
    return firstReceive == null;
  }

  private void unlink(@Nullable QueuedMessage before, QueuedMessage parcel) {
    if (before == null) {
      firstParcel = parcel.next;
    } else {
      before.next = parcel.next;
    }
    if (parcel.next == null) {
      lastParcel = before;
    }
  }

  private void unlink(@Nullable Receive before, Receive receive) {
    if (before == null) {
      firstReceive = receive.next;
    } else {
      before.next = receive.next;
    }
    if (receive.next == null) {
      lastReceive = before;
    }
  }
}
