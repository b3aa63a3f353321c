package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.comm.Message;
import gcl.comm.Messaging;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.comm.Status;
import gcl.internal.transport.RankLock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A {@link GroupCommunicator}'s sends and receives, guarded as its reductions are. */
interface MessagingCalls extends Messaging {
  Group group();

  PointToPoint messages();

  @Override
  default int freshTag() {
    try (RankLock _ = group().enter("freshTag")) {
      return messages().freshTag();
    }
  }

  @Override
  default void send(int to, int tag, Span data) {
    try (RankLock _ = group().enter("send")) {
      messages().startSend(to, tag, data).awaitOrCancel();
    }
  }

  @Override
  default <T> void send(int to, int tag, T value, Codec<T> codec) {
    send(to, tag, Span.of(Encoding.encode(value, codec)));
  }

  @Override
  default Status receive(int from, int tag, Span into) {
    try (RankLock _ = group().enter("receive")) {
      return messages().startReceive(from, tag, into).awaitOrCancel();
    }
  }

  @Override
  default <T> Message<T> receive(int from, int tag, Codec<T> codec) {
    try (RankLock _ = group().enter("receive")) {
      return messages().receive(from, tag, codec);
    }
  }

  @Override
  default Status sendReceive(int to, Span data, int from, Span into, int tag) {
    try (RankLock _ = group().enter("sendReceive")) {
      return messages().sendReceive(to, data, from, into, tag);
    }
  }

  @Override
  default Request startSend(int to, int tag, Span data) {
    try (RankLock _ = group().enter("send")) {
      return messages().startSend(to, tag, data);
    }
  }

  @Override
  default <T> Request startSend(int to, int tag, T value, Codec<T> codec) {
    return startSend(to, tag, Span.of(Encoding.encode(value, codec)));
  }

  @Override
  default Request startReceive(int from, int tag, Span into) {
    try (RankLock _ = group().enter("receive")) {
      return messages().startReceive(from, tag, into);
    }
  }

  @Override
  default Status probe(int from, int tag) {
    try (RankLock _ = group().enter("probe")) {
      return messages().probe("probe", from, tag);
    }
  }

  @Override
  default Optional<Status> tryProbe(int from, int tag) {
    try (RankLock _ = group().enter("tryProbe")) {
      return messages().tryProbe(from, tag);
    }
  }

  @Override
  default OptionalInt awaitAny(List<Request> requests) {
    try (RankLock _ = group().enter("awaitAny")) {
      return Arrays.stream(AnyOf.await(group(), requests, 1)).findFirst();
    }
  }

  @Override
  default int[] awaitSome(List<Request> requests) {
    try (RankLock _ = group().enter("awaitSome")) {
      return AnyOf.await(group(), requests, requests.size());
    }
  }
}
