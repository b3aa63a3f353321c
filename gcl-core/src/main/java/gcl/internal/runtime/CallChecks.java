package gcl.internal.runtime;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.internal.os.NativeBuffer;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.Envelope;
import gcl.internal.transport.MessageTransfer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The checking mode's messages within one communicator, by which neighbours compare their calls
 * without waiting for each other.
 *
 * <p>A rank that begins a step sends each neighbour a note, and expects one back. Notes between two
 * ranks keep their order, so the two that meet describe the same call unless the program is wrong.
 * A note is the length of a call's description, the description, and any enclosure.
 */
public final class CallChecks {
  private final Group group;
  private final Map<Integer, Queue<Reply>> unmatched = new HashMap<>();
  private long calls;
  private String last = "";

  CallChecks(Group group) {
    this.group = group;
  }

  /** Returns the number of calls counted so far. */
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
  public Reply send(int member, String call, MemorySegment enclosure) {
    byte[] text = call.getBytes(UTF_8);
    MemorySegment note =
        NativeBuffer.allocate(Integer.BYTES + text.length + enclosure.byteSize()).segment();
    note.set(JAVA_INT, 0, text.length);
    note.asSlice(Integer.BYTES).copyFrom(MemorySegment.ofArray(text));
    note.asSlice(Integer.BYTES + text.length).copyFrom(enclosure);
    endpoint().send(group.worldRank(member), group.tag(member), note);
    var reply = new Reply(member, call);
    unmatched.computeIfAbsent(member, _ -> new ArrayDeque<>()).add(reply);
    return reply;
  }

  private Endpoint endpoint() {
    return Objects.requireNonNull(group.context().checkEndpoint);
  }

  /** Starts the receives of the member's notes that have come, which are of any length. */
  private void match(int member) {
    Queue<Reply> replies = unmatched.getOrDefault(member, new ArrayDeque<>());
    int source = group.worldRank(member);
    int tag = group.tag(group.rank());
    while (!replies.isEmpty()) {
      Envelope envelope = endpoint().probe(source, tag);
      if (envelope == null) {
        return;
      }
      Reply reply = replies.remove();
      reply.note = NativeBuffer.allocate(envelope.bytes());
      reply.transfer = endpoint().receive(source, tag, reply.note.segment());
    }
  }

  /** The note that a neighbour sends for the same call. */
  public final class Reply implements AutoCloseable {
    private final int member;
    private final String call;
    private NativeBuffer note = new NativeBuffer(MemorySegment.NULL, () -> {});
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

    /** Returns whether the note is here, and throws if it is for another call. */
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

    /** Returns what came with the note. */
    public MemorySegment enclosure() {
      return note.segment().asSlice(Integer.BYTES + textBytes());
    }

    @Override
    public void close() {
      note.close();
    }

    private long textBytes() {
      return note.segment().get(JAVA_INT, 0);
    }

    private void requireSameCall() {
      byte[] text = note.segment().asSlice(Integer.BYTES, textBytes()).toArray(JAVA_BYTE);
      String theirs = new String(text, UTF_8);
      if (!theirs.equals(call)) {
        throw new IllegalStateException(
            ("rank %d calls %s, but rank %d calls %s; make the same calls in the same order on"
                    + " every rank")
                .formatted(group.rank(), call, member, theirs));
      }
    }
  }

  /** The {@link CallChecks} that one step expects from its neighbours. */
  public static final class Replies {
    private final List<Reply> replies = new ArrayList<>();

    /** Expects one more. */
    public void add(Reply reply) {
      replies.add(reply);
    }

    /** Returns whether all are here, and throws if one is for another call. */
    public boolean test() {
      boolean all = true;
      for (Reply reply : replies) {
        all &= reply.test(); // every one, as any may be the one that explains a stall
      }
      return all;
    }

    /** Returns the neighbours that have not been heard from. */
    public List<Integer> laggards() {
      return replies.stream().filter(reply -> !reply.hasArrived()).map(Reply::member).toList();
    }

    /** Returns what came with each, in the order in which they were added. */
    public List<MemorySegment> enclosures() {
      return replies.stream().map(Reply::enclosure).toList();
    }

    /** Frees them, and expects none. */
    public void clear() {
      replies.forEach(Reply::close);
      replies.clear();
    }
  }
}
