package gcl.internal.runtime;

import gcl.internal.transport.Endpoint;
import java.util.BitSet;

/**
 * The tags under which one rank receives the library's own messages. A receiver chooses its tags
 * and tells its senders, so ranks need not agree on a number, and closed ones are used again.
 */
public final class Tags {
  /** The world's tag on every rank, which is known without a message. */
  public static final int WORLD = 0;

  private final BitSet taken = new BitSet();

  /** Returns a tag that nothing else on this rank receives under. */
  public int take() {
    int tag = taken.nextClearBit(WORLD + 1);
    if (tag > Endpoint.MAX_TAG) {
      throw new IllegalStateException(
          "a rank can have %d communicators and exchanges open at once; close those it has done with"
              .formatted(Endpoint.MAX_TAG));
    }
    taken.set(tag);
    return tag;
  }

  /** Gives back a tag under which every message has been received. */
  public void release(int tag) {
    taken.clear(tag);
  }
}
