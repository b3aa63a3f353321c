package gcl.internal.runtime;

import gcl.internal.runtime.CallChecks.Reply;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The {@link CallChecks} that one step expects from its neighbours. */
public final class Replies {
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
