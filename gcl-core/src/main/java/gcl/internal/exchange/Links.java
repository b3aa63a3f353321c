package gcl.internal.exchange;

import gcl.halo.Route;
import gcl.internal.exchange.StraightLink.Division;
import gcl.internal.os.Resources;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.RouteChoice;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.PeerSetup;
import gcl.internal.spi.Peers.MessageAddress;
import gcl.internal.spi.Peers.SharedBuffers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Connects a rank with each of a plan's peers by the route that is chosen, or else by messages. */
final class Links {
  private final PeerSetup setup;
  private final BoundFields fields;
  private final List<Link> blocking = new ArrayList<>();
  private final List<Link> split = new ArrayList<>();
  private final Resources resources = new Resources();
  private int byMessages;

  /** All of the peers make this call with the same choice. */
  Links(
      GroupCommunicator comm,
      List<PeerCopies> remote,
      RouteChoice choice,
      ChunkCompiler compiler,
      BoundFields fields) {
    this.setup = new PeerSetup(comm, "planning a halo exchange");
    this.fields = fields;
    switch (choice.route()) {
      case STRAIGHT -> connectStraight(remote, compiler, choice.byPlanes(), comm.rank());
      case RING, BUFFERS ->
          connectShared(remote.stream().map(compiler::buffered).toList(), choice.route());
      case MESSAGES -> connectMessages(remote.stream().map(compiler::buffered).toList());
    }
  }

  /** Returns the links for a step that all ranks stay in until it is complete. */
  Link[] blocking() {
    return blocking.toArray(Link[]::new);
  }

  /** Returns the links for a step that needs no more of a neighbour than that it has begun. */
  Link[] split() {
    return split.toArray(Link[]::new);
  }

  int byMessages() {
    return byMessages;
  }

  void close() {
    resources.close();
  }

  private void connectStraight(
      List<PeerCopies> remote, ChunkCompiler compiler, boolean byPlanes, int rank) {
    List<DirectCopyState> own =
        remote.stream()
            .map(_ -> new DirectCopyState(fields.signatures(), fields.memory()))
            .toList();
    int[] peers = remote.stream().mapToInt(PeerCopies::peer).toArray();
    List<DirectCopyState> theirs = setup.swapObjects(peers, own, DirectCopyState.class);
    for (int n = 0; n < peers.length; n++) {
      DirectCopyState other = theirs.get(n);
      Chunk[] fetches =
          compiler.direct(remote.get(n).incoming(), other.signatures(), fields.signatures());
      Chunk[] deliveries =
          compiler.direct(remote.get(n).outgoing(), fields.signatures(), other.signatures());
      Division division =
          byPlanes
              ? Division.byPlanes(fetches, deliveries, rank < peers[n])
              : Division.byTarget(fetches, deliveries);
      add(new StraightLink(peers[n], division, own.get(n), other));
    }
  }

  /**
   * Each rank of a pair brings one block of shared memory. It holds that rank's half of the slots
   * for a whole step and then, on the ring route, of the ring's.
   */
  private void connectShared(List<PeerChunks> remote, Route route) {
    ToLongFunction<PeerChunks> stepBytes = chunks -> SlotRing.halfBytes(chunks.stepSlots());
    ToLongFunction<PeerChunks> ringBytes =
        chunks -> route == Route.RING ? SlotRing.halfBytes(chunks.ringSlots()) : 0;
    long[] bytes =
        remote.stream()
            .mapToLong(chunks -> stepBytes.applyAsLong(chunks) + ringBytes.applyAsLong(chunks))
            .toArray();
    List<Optional<SharedBuffers>> shared = setup.share(peers(remote), bytes, bytes);
    List<PeerChunks> distant = new ArrayList<>();
    for (int n = 0; n < remote.size(); n++) {
      PeerChunks chunks = remote.get(n);
      if (shared.get(n).isEmpty()) {
        distant.add(chunks);
        continue;
      }
      SharedBuffers pair = shared.get(n).get();
      resources.add(pair);
      Link whole = slotLink(chunks, pair, 0, chunks.stepSlots());
      split.add(whole);
      blocking.add(
          route == Route.RING
              ? slotLink(chunks, pair, stepBytes.applyAsLong(chunks), chunks.ringSlots())
              : whole);
    }
    connectMessages(distant);
  }

  private Link slotLink(PeerChunks chunks, SharedBuffers pair, long offset, long[] slotBytes) {
    var ring =
        new SlotRing(
            pair.own().segment().asSlice(offset),
            pair.other().segment().asSlice(offset),
            slotBytes);
    return new SlotLink(chunks, fields.memory(), ring);
  }

  private void connectMessages(List<PeerChunks> remote) {
    List<MessageAddress> addresses = setup.addresses(peers(remote), resources);
    for (int n = 0; n < remote.size(); n++) {
      var link = new MessageLink(remote.get(n), fields.memory(), addresses.get(n));
      add(link);
      resources.add(link::close);
    }
    byMessages = remote.size();
  }

  private void add(Link link) {
    blocking.add(link);
    split.add(link);
  }

  private static int[] peers(List<PeerChunks> remote) {
    return remote.stream().mapToInt(PeerChunks::peer).toArray();
  }
}
