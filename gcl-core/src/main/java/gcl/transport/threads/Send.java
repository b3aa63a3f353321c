package gcl.transport.threads;

import gcl.os.Block;
import gcl.transport.Envelope;
import gcl.transport.Repeated;
import gcl.transport.Transfer;
import java.lang.foreign.MemorySegment;

/** A send that is complete once the receiver has copied the data. */
final class Send implements Transfer, Repeated {
  /** Never started, so a segment that it may access is open to every thread. */
  private static final Thread STRANGER = Thread.ofPlatform().unstarted(() -> {});

  private static final long LARGEST_HEAP_COPY = 1 << 20;

  private final ThreadTransport transport;
  private final int to;
  private final MemorySegment data;
  private final boolean confined;
  private final Parcel parcel;
  private boolean started;

  Send(ThreadTransport transport, int to, long space, int source, int tag, MemorySegment data) {
    this.transport = transport;
    this.to = to;
    this.data = data;
    confined = !data.isAccessibleBy(STRANGER);
    parcel = new Parcel(space, source, tag, confined ? roomFor(data.byteSize()) : data);
  }

  private static MemorySegment roomFor(long bytes) {
    return bytes <= LARGEST_HEAP_COPY
        ? MemorySegment.ofArray(new byte[(int) bytes])
        : Block.allocate(bytes).segment();
  }

  @Override
  public void start() {
    if (!test()) {
      throw new IllegalStateException("a send was started again before it was complete");
    }
    if (confined) {
      parcel.data.copyFrom(data);
    }
    started = true;
    parcel.delivered = false;
    transport.post(to, parcel);
  }

  @Override
  public boolean test() {
    if (started && !parcel.delivered) {
      transport.sortInbox();
      return false;
    }
    return true;
  }

  @Override
  public Envelope envelope() {
    return new Envelope(parcel.source, parcel.tag, data.byteSize());
  }

  @Override
  public void close() {}
}
