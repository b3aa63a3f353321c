package gcl.group;

import gcl.comm.Request;
import gcl.comm.Span;
import gcl.comm.Status;
import gcl.transport.Awaited;
import gcl.transport.Endpoint;
import gcl.transport.Envelope;
import gcl.transport.Transfer;

/** A program's own sends and receives on one communicator. */
final class Mail {
  private final Group group;
  private final Endpoint endpoint;

  Mail(Group group, Endpoint endpoint) {
    this.group = group;
    this.endpoint = endpoint;
  }

  Request startSend(int to, int tag, Span data) {
    group.requireMember("send", "rank", to);
    return new Started(endpoint.send(to, tag, data.segment()), to, tag, data.segment().byteSize());
  }

  Request startReceive(int from, int tag, Span into) {
    return new Started(endpoint.receive(from, tag, into.segment()), from, tag, -1);
  }

  private final class Started implements Request, Awaited {
    private final Transfer transfer;
    private final int peer;
    private final int tag;
    private final long bytesSent;

    Started(Transfer transfer, int peer, int tag, long bytesSent) {
      this.transfer = transfer;
      this.peer = peer;
      this.tag = tag;
      this.bytesSent = bytesSent;
    }

    @Override
    public boolean test() {
      group.self().progress().advance();
      return poll();
    }

    @Override
    public Status await() {
      group.self().progress().await(this);
      if (bytesSent >= 0) {
        return new Status(group.rank(), tag, bytesSent);
      }
      Envelope envelope = transfer.envelope();
      return new Status(envelope.source(), envelope.tag(), envelope.bytes());
    }

    @Override
    public boolean poll() {
      return transfer.test();
    }

    @Override
    public String describe() {
      return "rank " + peer + " in " + (bytesSent < 0 ? "receive" : "send") + " with tag " + tag;
    }
  }
}
