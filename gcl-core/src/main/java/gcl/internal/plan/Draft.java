package gcl.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A plan that a planner is adding copies to. The rank itself is one of the peers. */
final class Draft {
  private final SortedMap<Integer, PeerCopies> byPeer = new TreeMap<>();

  /** Returns the traffic with a peer, whose lists may be added to. */
  PeerCopies with(int peer) {
    return byPeer.computeIfAbsent(
        peer, _ -> new PeerCopies(peer, new ArrayList<>(), new ArrayList<>()));
  }

  /** Returns the plan of {@code rank}, in which what it sends itself is local. */
  Plan finish(int rank) {
    List<Copy> local = with(rank).incoming();
    byPeer.remove(rank);
    return new Plan(local, List.copyOf(byPeer.values()));
  }
}
