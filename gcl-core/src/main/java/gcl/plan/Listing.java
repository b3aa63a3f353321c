package gcl.plan;

import java.util.stream.IntStream;

/**
 * What one rank sends to a peer and receives from it, as local indices. The nth cell that one sends
 * lands in the nth that the other receives. The peer may be the rank itself.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record Listing(int peer, int[] sends, int[] receives) {
  /** Returns whether nothing goes either way. */
  public boolean isEmpty() {
    return sends.length == 0 && receives.length == 0;
  }

  /** Returns the length of a field that has all of these indices. */
  public int span() {
    return IntStream.concat(IntStream.of(sends), IntStream.of(receives)).max().orElse(-1) + 1;
  }
}
