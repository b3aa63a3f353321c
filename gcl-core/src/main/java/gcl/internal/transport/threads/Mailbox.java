package gcl.internal.transport.threads;

import org.jspecify.annotations.Nullable;

/**
 * Matches one rank's messages and receives in one space of messages, oldest first. Both queues are
 * linked through their entries, so that a repeated transfer allocates nothing.
 */
final class Mailbox {
  private @Nullable QueuedMessage firstMessage;
  private @Nullable QueuedMessage lastMessage;
  private @Nullable Receive firstReceive;
  private @Nullable Receive lastReceive;

  void arrive(QueuedMessage message) {
    for (Receive before = null, r = firstReceive; r != null; before = r, r = r.next) {
      if (r.matches(message)) {
        unlink(before, r);
        r.take(message);
        return;
      }
    }
    message.next = null;
    if (lastMessage == null) {
      firstMessage = message;
    } else {
      lastMessage.next = message;
    }
    lastMessage = message;
  }

  void post(Receive receive) {
    for (QueuedMessage before = null, m = firstMessage; m != null; before = m, m = m.next) {
      if (receive.matches(m)) {
        unlink(before, m);
        receive.take(m);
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
    QueuedMessage message = firstMessage;
    while (message != null && !Receive.matches(from, tag, message)) {
      message = message.next;
    }
    return message;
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

  private void unlink(@Nullable QueuedMessage before, QueuedMessage message) {
    if (before == null) {
      firstMessage = message.next;
    } else {
      before.next = message.next;
    }
    if (message.next == null) {
      lastMessage = before;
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
