package gcl.internal.plan;

/**
 * What one rank sends to a peer and receives from it, as local indices. The nth cell that one sends
 * lands in the nth that the other receives. The peer may be the rank itself.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record PeerIndices(int peer, int[] sends, int[] receives) {
  /** Returns whether nothing goes either way. */
  public boolean isEmpty() {
    return sends.length == 0 && receives.length == 0;
  }

  /** Returns the length of a field that has all of these indices. */
  public int span() {
    return Math.max(greatest(sends), greatest(receives)) + 1;
  }

  private static int greatest(int[] indices) {
    int greatest = -1;
    for (int index : indices) {
      greatest = Math.max(greatest, index);
    }
    return greatest;
  }
}
