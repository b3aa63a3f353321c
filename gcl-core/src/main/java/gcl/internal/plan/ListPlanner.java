package gcl.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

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

  /** Returns the plan that does for this many fields what {@code single} does for one. */
  public static Plan repeat(Plan single, int fields) {
    UnaryOperator<List<Copy>> repeated =
        copies -> {
          List<Copy> all = new ArrayList<>();
          for (int field = 0; field < fields; field++) {
            for (Copy copy : copies) {
              all.add(new Copy(copy.source().in(field), copy.target().in(field)));
            }
          }
          return all;
        };
    return single.map(repeated);
  }

  private static List<Copy> copies(int[] from, int[] to) {
    return from.length == 0
        ? List.of()
        : List.of(new Copy(CopyRegion.listed(0, from), CopyRegion.listed(0, to)));
  }
}
