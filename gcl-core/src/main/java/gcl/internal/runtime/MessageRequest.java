package gcl.internal.runtime;

import gcl.comm.Messaging;
import gcl.comm.Request;
import gcl.comm.Status;
import gcl.error.CommunicationException;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.MessageTransfer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One of a program's own sends or receives. */
final class MessageRequest implements Request, Awaited {
  private static final long RECEIVING = -1;

  private final Group group;
  private final MessageTransfer transfer;
  private final int peer;
  private final int tag;
  private final long bytesSent;
  private boolean awaited;

  /** Whether the transfer is over with an error of its own, such as a buffer that is too short. */
  private boolean refused;

  private MessageRequest(Group group, MessageTransfer transfer, int peer, int tag, long bytesSent) {
    this.group = group;
    this.transfer = transfer;
    this.peer = peer;
    this.tag = tag;
    this.bytesSent = bytesSent;
  }

  static MessageRequest send(Group group, MessageTransfer transfer, int to, int tag, long bytes) {
    return new MessageRequest(group, transfer, to, tag, bytes);
  }

  static MessageRequest receive(Group group, MessageTransfer transfer, int from, int tag) {
    return new MessageRequest(group, transfer, from, tag, RECEIVING);
  }

  /** Names the peer by its rank in the world, as every wait does. */
  static String describe(Group group, String call, int peer, int tag) {
    return (peer == Messaging.ANY_SOURCE ? "any rank" : "rank " + group.worldRank(peer))
        + " in "
        + call
        + (tag == Messaging.ANY_TAG ? " with any tag" : " with tag " + tag);
  }

  static List<Integer> needs(Group group, int peer) {
    return peer == Messaging.ANY_SOURCE ? List.of() : List.of(group.worldRank(peer));
  }

  @Override
  public boolean test() {
    try (RankLock _ = group.context().enter()) {
      group.context().requireJob("test");
      return group.context().progress().test(this);
    }
  }

  @Override
  public Status await() {
    try (RankLock _ = group.context().enter()) {
      group.context().requireJob("await");
      awaited = true;
      group.context().progress().await(this);
      return bytesSent == RECEIVING ? transfer.status() : new Status(group.rank(), tag, bytesSent);
    }
  }

  /**
   * Waits in a blocking call. If that is cut short the program has no request to wait for again,
   * and cannot know whether the message went or came, so the communicator fails.
   */
  Status awaitOrCancel() {
    try {
      return await();
    } catch (Throwable t) {
      if (!refused) {
        cancel(t);
      }
      throw t;
    }
  }

  void cancel(Throwable cause) {
    group.failure().record(cause);
    transfer.cancel(cause);
  }

  @Override
  public boolean poll() {
    try {
      return transfer.test();
    } catch (CommunicationException e) {
      refused = true;
      throw e;
    }
  }

  @Override
  public String describe() {
    return describe(group, bytesSent == RECEIVING ? "receive" : "send", peer, tag);
  }

  @Override
  public List<Integer> needs() {
    return needs(group, peer);
  }

  /** A wait for whichever of several requests completes first. */
  static final class AnyOf implements Awaited {
    private final MessageRequest[] requests;
    private final int[] open;

    private AnyOf(MessageRequest[] requests) {
      this.requests = requests;
      open = IntStream.range(0, requests.length).filter(n -> !requests[n].awaited).toArray();
    }

    /**
     * Returns the indices of up to {@code most} complete requests that no wait has returned yet.
     */
    static int[] await(Group group, List<Request> requests, int most) {
      var any =
          new AnyOf(
              requests.stream().map(request -> own(group, request)).toArray(MessageRequest[]::new));
      if (any.open.length > 0) {
        group.context().progress().await(any);
      }
      int[] complete =
          Arrays.stream(any.open).filter(n -> any.requests[n].poll()).limit(most).toArray();
      for (int n : complete) {
        any.requests[n].await();
      }
      return complete;
    }

    private static MessageRequest own(Group group, Request request) {
      if (request instanceof MessageRequest own && own.group.context().equals(group.context())) {
        return own;
      }
      throw group.badInput("a wait", "got a request that this rank did not start; pass its own");
    }

    @Override
    public boolean poll() {
      for (int n : open) {
        if (requests[n].poll()) {
          return true;
        }
      }
      return false;
    }

    @Override
    public String describe() {
      String first = requests[open[0]].describe();
      return open.length == 1 ? first : "any of " + open.length + " requests, such as " + first;
    }
  }
}
