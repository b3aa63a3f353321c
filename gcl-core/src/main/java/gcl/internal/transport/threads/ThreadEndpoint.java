package gcl.internal.transport.threads;

import gcl.comm.Status;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One thread rank's end of a space of messages. */
final class ThreadEndpoint implements Endpoint {
  /**
   * A longer send waits for its receive. Open MPI's limit within a host is just under 4 KiB, so a
   * program that relies on buffering fails here before it hangs on a cluster.
   */
  private static final long LARGEST_EAGER = 4000;

  private record Sent(QueuedMessage message) implements MessageTransfer {
    @Override
    public Status status() {
      return message.status();
    }

    @Override
    public boolean test() {
      return true;
    }

    @Override
    public void cancel(Throwable cause) {}
  }

  private final ThreadTransport transport;
  private final long space;
  private final Mailbox mailbox;
  private final int rank;
  private final int size;
  private final IntUnaryOperator worldRanks;

  ThreadEndpoint(
      ThreadTransport transport, long space, int rank, int size, IntUnaryOperator worldRanks) {
    this.transport = transport;
    this.space = space;
    this.mailbox = transport.mailbox(space);
    this.rank = rank;
    this.size = size;
    this.worldRanks = worldRanks;
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public MessageTransfer send(int to, int tag, MemorySegment data) {
    if (data.byteSize() <= LARGEST_EAGER) {
      QueuedMessage message = QueuedMessage.copying(space, rank, tag, data);
      transport.post(worldRank(to), message);
      return new Sent(message);
    }
    return new Send(transport, worldRank(to), space, rank, tag, data).once();
  }

  @Override
  public MessageTransfer receive(int from, int tag, MemorySegment into) {
    var receive = new Receive(transport, mailbox, from, tag, into);
    receive.start();
    return receive;
  }

  @Override
  public @Nullable Status probe(int from, int tag) {
    transport.sortInbox();
    QueuedMessage message = mailbox.peek(from, tag);
    return message == null ? null : message.status();
  }

  @Override
  public PersistentRequest persistentSend(int to, int tag, MemorySegment data) {
    return new Send(transport, worldRank(to), space, rank, tag, data);
  }

  @Override
  public PersistentRequest persistentReceive(int from, int tag, MemorySegment into) {
    return new Receive(transport, mailbox, from, tag, into);
  }

  /** Receives that are under way still complete, as they do under MPI. */
  @Override
  public void close() {
    if (mailbox.expectsNothing()) {
      transport.forget(space);
    }
  }

  private int worldRank(int member) {
    return worldRanks.applyAsInt(Objects.checkIndex(member, size));
  }
}
