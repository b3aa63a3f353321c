package gcl.internal.transport.threads;

import gcl.comm.Status;
import gcl.internal.os.NativeBuffer;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.transport.MessageTransfer;
import java.lang.foreign.MemorySegment;

/** A send that is complete once the receiver has copied the data. */
final class Send implements PersistentRequest {
  /** Never started, so a segment that it may access is open to every thread. */
  private static final Thread OTHER_THREAD = Thread.ofPlatform().unstarted(() -> {});

  private static final long LARGEST_HEAP_COPY = 16 << 20;

  private final ThreadTransport transport;
  private final int to;
  private final MemorySegment data;

  /** What the receiver reads: the data, or a copy if the data is confined to this thread. */
  private final NativeBuffer readable;

  private final boolean confined;

  // Two alternate, since an inbox holds on to a message until the next is taken.
  private QueuedMessage.Lent current;
  private QueuedMessage.Lent previous;

  Send(ThreadTransport transport, int to, long space, int source, int tag, MemorySegment data) {
    this.transport = transport;
    this.to = to;
    this.data = data;
    confined = !data.isAccessibleBy(OTHER_THREAD);
    readable = confined ? roomFor(data.byteSize()) : new NativeBuffer(data, () -> {});
    current =
        new QueuedMessage.Lent(space, source, tag, readable.segment(), transport.sendsCancelled);
    previous =
        new QueuedMessage.Lent(space, source, tag, readable.segment(), transport.sendsCancelled);
  }

  private static NativeBuffer roomFor(long bytes) {
    return bytes <= LARGEST_HEAP_COPY
        ? new NativeBuffer(MemorySegment.ofArray(new byte[(int) bytes]), () -> {})
        : NativeBuffer.allocate(bytes);
  }

  /** Starts the only run of this send, which closes itself when that is complete. */
  MessageTransfer once() {
    start();
    return new MessageTransfer() {
      @Override
      public boolean test() {
        boolean complete = Send.this.test();
        if (complete) {
          close();
        }
        return complete;
      }

      @Override
      public Status status() {
        return current.status();
      }

      @Override
      public void cancel(Throwable cause) {
        current.cancel();
      }
    };
  }

  @Override
  public void start() {
    if (current.held) {
      throw new IllegalStateException("a send was started again before it was complete");
    }
    if (confined) {
      readable.segment().copyFrom(data);
    }
    QueuedMessage.Lent message = previous;
    previous = current;
    current = message;
    message.held = true;
    transport.post(to, message);
  }

  @Override
  public boolean test() {
    if (current.held) {
      transport.sortInbox();
    }
    return !current.held;
  }

  @Override
  public void close() {
    if (!current.held) {
      readable.close();
    }
  }
}
