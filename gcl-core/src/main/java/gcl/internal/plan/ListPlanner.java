package gcl.internal.plan;

import java.util.ArrayList;
import java.util.List;

/** Plans an exchange of index lists: one copy for each peer, direction and field. */
public final class ListPlanner {
  private ListPlanner() {}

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
