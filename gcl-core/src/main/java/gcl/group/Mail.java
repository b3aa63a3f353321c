package gcl.group;

import gcl.comm.Codec;
import gcl.comm.Message;
import gcl.comm.Messaging;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.comm.Status;
import gcl.transport.Awaited;
import gcl.transport.Endpoint;
import gcl.transport.Envelope;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** A program's own sends and receives on one communicator. */
final class Mail {
  private final Group group;
  private final Endpoint endpoint;
  private int lastFreshTag = Messaging.MAX_TAG;

  Mail(Group group, Endpoint endpoint) {
    this.group = group;
    this.endpoint = endpoint;
  }

  int freshTag() {
    lastFreshTag = lastFreshTag == Messaging.MAX_TAG ? Messaging.FIRST_FRESH_TAG : lastFreshTag + 1;
    return lastFreshTag;
  }

  Request startSend(int to, int tag, Span data) {
    requireAddress("send", to, tag);
    MemorySegment memory = Buffers.readable("send", data);
    return Started.send(group, endpoint.send(to, tag, memory), to, tag, memory.byteSize());
  }

  Request startReceive(int from, int tag, Span into) {
    requirePattern("receive", from, tag);
    MemorySegment memory = Buffers.writable("receive", into);
    return Started.receive(group, endpoint.receive(from, tag, memory), from, tag);
  }

  <T> Message<T> receive(int from, int tag, Codec<T> codec) {
    Status found = probe("receive", from, tag);
    byte[] bytes = Encoding.room(found.bytes());
    startReceive(found.source(), found.tag(), Span.of(bytes)).await();
    return new Message<>(found.source(), found.tag(), Encoding.decode(bytes, codec));
  }

  Status sendReceive(int to, Span data, int from, Span into, int tag) {
    String call = "sendReceive";
    requireAddress(call, to, tag);
    Buffers.requireApart(call, Buffers.readable(call, data), into.segment());
    Request receive = startReceive(from, tag, into);
    startSend(to, tag, data).await();
    return receive.await();
  }

  Optional<Status> tryProbe(int from, int tag) {
    requirePattern("probe", from, tag);
    group.self().progress().advance();
    return look(from, tag);
  }

  Status probe(String call, int from, int tag) {
    requirePattern(call, from, tag);
    var arrival =
        new Awaited() {
          Optional<Status> found = Optional.empty();

          @Override
          public boolean poll() {
            found = look(from, tag);
            return found.isPresent();
          }

          @Override
          public String describe() {
            return Started.describe(group, call, from, tag);
          }

          @Override
          public List<Integer> needs() {
            return Started.needs(group, from);
          }
        };
    group.self().progress().await(arrival);
    return arrival.found.orElseThrow();
  }

  void close() {
    endpoint.close();
  }

  private Optional<Status> look(int from, int tag) {
    return Optional.ofNullable(endpoint.probe(from, tag)).map(Mail::status);
  }

  static Status status(Envelope envelope) {
    return new Status(envelope.source(), envelope.tag(), envelope.bytes());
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
