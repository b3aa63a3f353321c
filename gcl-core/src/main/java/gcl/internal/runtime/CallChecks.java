package gcl.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.comm.Status;
import gcl.internal.os.NativeBuffer;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The checking mode's messages within one communicator, by which neighbours compare their calls
 * without waiting for each other.
 *
 * <p>A rank that begins a step sends each neighbour a message, and expects one back. Messages
 * between two ranks keep their order, so the two that meet describe the same call unless the
 * program is wrong. A message is the length of a call's description, the description, and any
 * payload.
 */
public final class CallChecks {
  private final Group group;
  private final Map<Integer, Queue<Reply>> unmatched = new HashMap<>();
  private long calls;
  private String last = "";

  CallChecks(Group group) {
    this.group = group;
  }

  public long calls() {
    return calls;
  }

  /** Counts a collective call, and returns it with its place, which all ranks must agree on. */
  public String count(String call) {
    String placed = "%s as its collective call %d%s".formatted(call, ++calls, last);
    last = ", after " + call;
    return placed;
  }

  /** Sends a member the {@link #count counted} call, and returns what it will send in turn. */
  public Reply send(int member, String call, MemorySegment payload) {
    byte[] text = call.getBytes(UTF_8);
    long bytes = Integer.BYTES + text.length + payload.byteSize();
    // On the heap, since nobody waits for the send, and so nobody could free a buffer after it.
    long[] words = new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))];
    MemorySegment message = MemorySegment.ofArray(words).asSlice(0, bytes);
    message.set(JAVA_INT, 0, text.length);
    message.asSlice(Integer.BYTES).copyFrom(MemorySegment.ofArray(text));
    message.asSlice(Integer.BYTES + text.length).copyFrom(payload);
    endpoint().send(group.worldRank(member), group.tag(member), message);
    var reply = new Reply(member, call);
    unmatched.computeIfAbsent(member, _ -> new ArrayDeque<>()).add(reply);
    return reply;
  }

  private Endpoint endpoint() {
    return Objects.requireNonNull(group.context().checkEndpoint);
  }

  /** Starts the receives of the member's messages that have come, which are of any length. */
  private void match(int member) {
    Queue<Reply> replies = unmatched.getOrDefault(member, new ArrayDeque<>());
    int source = group.worldRank(member);
    int tag = group.tag(group.rank());
    while (!replies.isEmpty()) {
      Status status = endpoint().probe(source, tag);
      if (status == null) {
        return;
      }
      Reply reply = replies.remove();
      reply.message = NativeBuffer.allocate(status.bytes());
      reply.transfer = endpoint().receive(source, tag, reply.message.segment());
    }
  }

  /** The message that a neighbour sends for the same call. */
  public final class Reply implements AutoCloseable {
    private final int member;
    private final String call;
    private NativeBuffer message = new NativeBuffer(MemorySegment.NULL, () -> {});
    private @Nullable MessageTransfer transfer;
    private boolean arrived;

    private Reply(int member, String call) {
      this.member = member;
      this.call = call;
    }

    /** Returns the neighbour's rank in the communicator. */
    public int member() {
      return member;
    }

    /** Returns whether the message is here, and throws if it is for another call. */
    public boolean test() {
      if (!arrived) {
        match(member);
        if (transfer != null && transfer.test()) {
          requireSameCall();
          arrived = true;
        }
      }
      return arrived;
    }

    /** Returns what the last {@link #test} did. Any thread may ask. */
    public boolean hasArrived() {
      return arrived;
    }

    public MemorySegment payload() {
      return message.segment().asSlice(Integer.BYTES + textBytes());
    }

    @Override
    public void close() {
      message.close();
    }

    private long textBytes() {
      return message.segment().get(JAVA_INT, 0);
    }

    private void requireSameCall() {
      byte[] text = message.segment().asSlice(Integer.BYTES, textBytes()).toArray(JAVA_BYTE);
      String theirs = new String(text, UTF_8);
      if (!theirs.equals(call)) {
        throw new IllegalStateException(
            ("rank %d calls %s, but rank %d calls %s; make the same calls in the same order on"
                    + " every rank")
                .formatted(group.rank(), call, member, theirs));
      }
    }
  }
}
