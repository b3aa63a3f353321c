package gcl.internal.plan;

import java.util.ArrayList;
import java.util.List;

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

  /**
   * Returns a rank's plan for one field. It keeps the arrays, which nothing changes any more.
   *
   * @param own the rank's listings, by ascending peer
   * @param theirs for each of those, the peer's listing for this rank
   */
  public static Plan plan(int rank, List<PeerIndices> own, List<PeerIndices> theirs) {
    List<Copy> local = List.of();
    List<PeerCopies> remote = new ArrayList<>();
    for (int n = 0; n < own.size(); n++) {
      PeerIndices here = own.get(n);
      PeerIndices there = theirs.get(n);
      List<Copy> outgoing = copies(here.sends(), there.receives());
      if (here.peer() == rank) {
        local = outgoing;
      } else {
        remote.add(new PeerCopies(here.peer(), outgoing, copies(there.sends(), here.receives())));
      }
    }
    return new Plan(local, remote);
  }

  private static List<Copy> copies(int[] from, int[] to) {
    return from.length == 0
        ? List.of()
        : List.of(new Copy(CopyRegion.listed(0, from), CopyRegion.listed(0, to)));
  }
}
