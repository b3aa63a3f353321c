package gcl.internal.exchange;

import gcl.halo.Route;
import gcl.internal.exchange.StraightLink.Division;
import gcl.internal.os.Resources;
import gcl.internal.plan.PeerCopies;
import gcl.internal.runtime.PeerSetup;
import gcl.internal.spi.Peers.MessageAddress;
import gcl.internal.spi.Peers.SharedBuffers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Connects a rank with each of a plan's peers by the route that is chosen, or else by messages. */
final class Links {
  /** The pieces of a blocking step that are under way at once. Their buffers stay in cache. */
  private static final int MESSAGE_SLOTS = 3;

  private final PeerSetup setup;
  private final BoundFields fields;
  private final ChunkCompiler compiler;
  private final RouteChoice choice;
  private final List<Link> blocking = new ArrayList<>();
  private final List<Link> split = new ArrayList<>();
  private final Resources resources = new Resources();
  private int byMessages;

  /** All of the peers make this call with the same choice. */
  Links(
      ExchangePlan exchange,
      List<PeerCopies> remote,
      RouteChoice choice,
      ChunkCompiler compiler,
      BoundFields fields) {
    this.setup = new PeerSetup(exchange.communicator(), "planning " + exchange.name());
    this.fields = fields;
    this.compiler = compiler;
    this.choice = choice;
    switch (choice.route()) {
      case STRAIGHT -> {
        if (setup.comm().context().transport().sharedHeap().isPresent()) {
          connectThreads(remote);
        } else {
          connectProcesses(remote);
        }
      }
      case RING, BUFFERS -> connectShared(remote.stream().map(compiler::buffered).toList());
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

  private void connectThreads(List<PeerCopies> remote) {
    record End(DirectCopyState state, PeerFields fields) {}
    var shown = new PeerFields.InProcess(fields.signatures(), fields.memory());
    List<End> own = remote.stream().map(_ -> new End(new DirectCopyState(), shown)).toList();
    int[] peers = remote.stream().mapToInt(PeerCopies::peer).toArray();
    List<End> theirs = setup.swapObjects(peers, own, End.class);
    for (int n = 0; n < peers.length; n++) {
      addStraight(remote.get(n), own.get(n).state, theirs.get(n).state, theirs.get(n).fields);
    }
  }

  /** Each rank of a pair brings one block of shared memory, with its state and then its table. */
  private void connectProcesses(List<PeerCopies> remote) {
    int[] peers = remote.stream().mapToInt(PeerCopies::peer).toArray();
    long[] bytes = new long[peers.length];
    Arrays.fill(bytes, DirectCopyState.BYTES + MappedFields.tableBytes(fields.signatures().size()));
    List<Optional<SharedBuffers>> shared = setup.share(peers, bytes, bytes);
    long[] ownLayouts = LayoutWords.encode(fields.signatures());
    long[][] layouts =
        setup.swap(peers, Collections.nCopies(peers.length, ownLayouts).toArray(long[][]::new));
    List<PeerChunks> distant = new ArrayList<>();
    for (int n = 0; n < peers.length; n++) {
      if (shared.get(n).isEmpty()) {
        distant.add(compiler.buffered(remote.get(n)));
        continue;
      }
      SharedBuffers pair = shared.get(n).get();
      resources.add(pair);
      MemorySegment own = pair.own().segment();
      MemorySegment other = pair.other().segment();
      var mapped =
          new MappedFields(
              fields,
              remote.get(n),
              LayoutWords.decode(layouts[n], fields.signatures()),
              own.asSlice(DirectCopyState.BYTES),
              other.asSlice(DirectCopyState.BYTES));
      addStraight(remote.get(n), new DirectCopyState(own), new DirectCopyState(other), mapped);
    }
    connectMessages(distant);
  }

  private void addStraight(
      PeerCopies copies, DirectCopyState own, DirectCopyState other, PeerFields theirs) {
    Chunk[] fetches = compiler.direct(copies.incoming(), theirs.signatures(), fields.signatures());
    Chunk[] deliveries =
        compiler.direct(copies.outgoing(), fields.signatures(), theirs.signatures());
    Division division =
        choice.byPlanes()
            ? Division.byPlanes(fetches, deliveries, setup.comm().rank() < copies.peer())
            : Division.byTarget(fetches, deliveries);
    var link = new StraightLink(copies.peer(), division, own, other, fields.memory(), theirs);
    blocking.add(link);
    split.add(link);
  }

  /**
   * Each rank of a pair brings one block of shared memory. It holds that rank's half of the slots
   * for a whole step and then, on the ring route, of the ring's.
   */
  private void connectShared(List<PeerChunks> remote) {
    boolean hasRing = choice.route() == Route.RING;
    ToLongFunction<PeerChunks> stepBytes = chunks -> SlotRing.halfBytes(chunks.stepSlots());
    ToLongFunction<PeerChunks> ringBytes =
        chunks -> hasRing ? SlotRing.halfBytes(chunks.ringSlots()) : 0;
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
          hasRing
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
      List<PeerChunks> pieces = remote.get(n).pieces(choice.mostPieces());
      Link whole = messageLink(pieces, pieces.size(), addresses.get(n));
      split.add(whole);
      blocking.add(
          pieces.size() > MESSAGE_SLOTS
              ? messageLink(pieces, MESSAGE_SLOTS, addresses.get(n))
              : whole);
    }
    byMessages = remote.size();
  }

  private Link messageLink(List<PeerChunks> pieces, int slots, MessageAddress address) {
    var link = new MessageLink(pieces, slots, fields.memory(), address);
    resources.add(link::close);
    return link;
  }

  private static int[] peers(List<PeerChunks> remote) {
    return remote.stream().mapToInt(PeerChunks::peer).toArray();
  }
}
