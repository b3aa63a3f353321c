package gcl.internal.transport.threads;

import gcl.comm.Status;
import gcl.error.CommunicationException;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A receive, which its own rank fills from the message that matches it. */
final class Receive implements MessageTransfer, PersistentRequest {
  private final ThreadTransport transport;
  private final Mailbox mailbox;
  private final int from;
  private final int tag;
  private final MemorySegment into;
  private boolean pending;
  private int sourceTaken;
  private int tagTaken;
  private long bytesTaken;
  private @Nullable CommunicationException failure;
  @Nullable Receive next;

  Receive(ThreadTransport transport, Mailbox mailbox, int from, int tag, MemorySegment into) {
    this.transport = transport;
    this.mailbox = mailbox;
    this.from = from;
    this.tag = tag;
    this.into = into;
  }

  static boolean matches(int from, int tag, QueuedMessage message) {
    return (from == message.source || from == Endpoint.ANY)
        && (tag == message.tag || tag == Endpoint.ANY);
  }

  boolean matches(QueuedMessage message) {
    return matches(from, tag, message);
  }

  /** A failure is kept for this receive's own test, since any call may be the one that sorts. */
  void take(QueuedMessage message) {
    sourceTaken = message.source;
    tagTaken = message.tag;
    bytesTaken = message.bytes();
    if (bytesTaken > into.byteSize()) {
      failure =
          new CommunicationException(
              "%s has %d bytes but the buffer holds %d; receive into a longer buffer"
                  .formatted(taken(), bytesTaken, into.byteSize()));
    } else {
      copy(message);
    }
    pending = false;
    message.release();
    transport.noteProgress();
  }

  private void copy(QueuedMessage message) {
    try {
      message.copyTo(into);
      if (message.wasCancelled()) {
        failure = new CommunicationException(taken() + " was given up by its sender, which failed");
      }
    } catch (IllegalStateException | IllegalArgumentException | WrongThreadException e) {
      failure =
          new CommunicationException(
              "%s cannot be copied (%s); keep both buffers usable until the transfer is complete"
                  .formatted(taken(), e.getMessage()),
              e);
    }
  }

  private String taken() {
    return "receive: the message from rank %d with tag %d".formatted(sourceTaken, tagTaken);
  }

  @Override
  public void start() {
    if (pending) {
      throw new IllegalStateException("a receive was started again before it was complete");
    }
    pending = true;
    mailbox.post(this);
  }

  @Override
  public boolean test() {
    if (pending) {
      transport.sortInbox();
    }
    if (failure != null) {
      throw failure;
    }
    return !pending;
  }

  @Override
  public Status status() {
    return new Status(sourceTaken, tagTaken, bytesTaken);
  }

  @Override
  public void cancel(Throwable cause) {
    close();
  }

  @Override
  public void close() {
    if (pending) {
      pending = false;
      mailbox.withdraw(this);
    }
  }
}
