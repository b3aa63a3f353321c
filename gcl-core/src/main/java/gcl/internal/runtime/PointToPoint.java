package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.comm.Message;
import gcl.comm.Messaging;
import gcl.comm.Span;
import gcl.comm.Status;
import gcl.internal.spi.Awaited;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** A program's own sends and receives on one communicator. */
final class PointToPoint {
  /** The coming of a message that a probe looks for. */
  private record Arrival(PointToPoint messages, String call, int from, int tag) implements Awaited {
    @Override
    public boolean poll() {
      return messages.look(from, tag).isPresent();
    }

    @Override
    public String describe() {
      return MessageRequest.describe(messages.group, call, from, tag);
    }

    @Override
    public List<Integer> needs() {
      return MessageRequest.needs(messages.group, from);
    }
  }

  private final Group group;
  private final Endpoint endpoint;
  private int lastFreshTag = Messaging.MAX_TAG;

  PointToPoint(Group group, Endpoint endpoint) {
    this.group = group;
    this.endpoint = endpoint;
  }

  int freshTag() {
    lastFreshTag = lastFreshTag == Messaging.MAX_TAG ? Messaging.FIRST_FRESH_TAG : lastFreshTag + 1;
    return lastFreshTag;
  }

  MessageRequest startSend(int to, int tag, Span data) {
    requireAddress("send", to, tag);
    MemorySegment memory = Buffers.readable(group.context(), "send", data);
    MessageTransfer transfer = group.failure().call(() -> endpoint.send(to, tag, memory));
    return MessageRequest.send(group, transfer, to, tag, memory.byteSize());
  }

  MessageRequest startReceive(int from, int tag, Span into) {
    requirePattern("receive", from, tag);
    MemorySegment memory = Buffers.writable(group.context(), "receive", into);
    MessageTransfer transfer = group.failure().call(() -> endpoint.receive(from, tag, memory));
    return MessageRequest.receive(group, transfer, from, tag);
  }

  <T> Message<T> receive(int from, int tag, Codec<T> codec) {
    requirePattern("receive", from, tag);
    Status found = group.failure().call(() -> probe("receive", from, tag));
    byte[] bytes = Encoding.room(found.bytes());
    startReceive(found.source(), found.tag(), Span.of(bytes)).awaitOrCancel();
    return new Message<>(found.source(), found.tag(), Encoding.decode(bytes, codec));
  }

  Status sendReceive(int to, Span data, int from, Span into, int tag) {
    String call = "sendReceive";
    requireAddress(call, to, tag);
    Buffers.requireApart(call, Buffers.readable(group.context(), call, data), into.segment());
    MessageRequest receive = startReceive(from, tag, into);
    try {
      startSend(to, tag, data).awaitOrCancel();
    } catch (Throwable t) {
      receive.cancel(t);
      throw t;
    }
    return receive.awaitOrCancel();
  }

  Optional<Status> tryProbe(int from, int tag) {
    requirePattern("probe", from, tag);
    return group.context().progress().test(new Arrival(this, "tryProbe", from, tag))
        ? look(from, tag)
        : Optional.empty();
  }

  Status probe(String call, int from, int tag) {
    requirePattern(call, from, tag);
    group.context().progress().await(new Arrival(this, call, from, tag));
    return look(from, tag).orElseThrow();
  }

  void close() {
    endpoint.close();
  }

  private Optional<Status> look(int from, int tag) {
    return Optional.ofNullable(endpoint.probe(from, tag));
  }

  private void requirePattern(String call, int from, int tag) {
    requireAddress(
        call, from == Messaging.ANY_SOURCE ? 0 : from, tag == Messaging.ANY_TAG ? 0 : tag);
  }

  private void requireAddress(String call, int peer, int tag) {
    group.requireMember(call, "rank", peer);
    if (tag < 0 || tag > Messaging.MAX_TAG) {
      throw group.badInput(
          call, "names tag %d; use a tag from 0 to %d".formatted(tag, Messaging.MAX_TAG));
    }
  }
}
