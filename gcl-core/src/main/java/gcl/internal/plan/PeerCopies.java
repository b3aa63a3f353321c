package gcl.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What one rank and one other send each other. Both work out the same lists, in the same order, so
 * a message needs no description of its contents.
 */
public record PeerCopies(int peer, List<Copy> outgoing, List<Copy> incoming) {
  /** Returns a peer's entry in a plan under construction. Its lists may be added to. */
  static PeerCopies in(Map<Integer, PeerCopies> byPeer, int peer) {
    return byPeer.computeIfAbsent(
        peer, _ -> new PeerCopies(peer, new ArrayList<>(), new ArrayList<>()));
  }

  boolean isEmpty() {
    return outgoing.isEmpty() && incoming.isEmpty();
  }

  /** Returns the places of this rank's fields that take part. */
  public int[] ownPlaces() {
    return places(outgoing, incoming);
  }

  /** Returns those of the peer's. */
  public int[] peerPlaces() {
    return places(incoming, outgoing);
  }

  private static int[] places(List<Copy> outOf, List<Copy> into) {
    return Stream.concat(outOf.stream().map(Copy::source), into.stream().map(Copy::target))
        .mapToInt(CopyRegion::field)
        .distinct()
        .toArray();
  }
}
