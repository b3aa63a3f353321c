package gcl.route;

import gcl.group.Group;
import gcl.os.Block;
import gcl.route.Choice.Way;
import gcl.transport.SharedMemory;
import gcl.transport.SharedMemory.Offer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The shared memory between two ranks of a host: an inbox that each allocates for the other to
 * write. An inbox holds a {@link Pipe} of full-size buffers and, on the ring route, the ring.
 */
record Mailboxes(Parcels parcels, boolean hasRing, Block inbox, Block outbox) {
  static final String PURPOSE = "planning a halo exchange";

  /** Sets up mailboxes with each peer; empty for one with which either side cannot share memory. */
  static List<Optional<Mailboxes>> share(Group group, List<Parcels> remote, Way way) {
    SharedMemory memory = group.self().transport().sharedMemory();
    boolean ring = way == Way.RING;
    int[] peers = remote.stream().mapToInt(Parcels::peer).toArray();

    List<Optional<Offer>> offers = new ArrayList<>();
    long[][] offered = new long[peers.length][];
    for (int n = 0; n < peers.length; n++) {
      boolean near = way != Way.MESSAGES && memory.reaches(group.worldRank(peers[n]));
      offers.add(near ? memory.offer(bytes(remote.get(n).unpacks(), ring)) : Optional.empty());
      offered[n] = offers.get(n).map(offer -> new long[] {1, offer.handle()}).orElse(new long[2]);
    }
    long[][] theirs = group.swap(peers, offered, PURPOSE);

    List<Optional<Block>> outboxes = new ArrayList<>();
    long[][] attached = new long[peers.length][];
    for (int n = 0; n < peers.length; n++) {
      outboxes.add(
          offers.get(n).isPresent() && theirs[n][0] == 1
              ? memory.attach(
                  group.worldRank(peers[n]), theirs[n][1], bytes(remote.get(n).packs(), ring))
              : Optional.empty());
      attached[n] = new long[] {outboxes.get(n).isPresent() ? 1 : 0};
    }
    long[][] answers = group.swap(peers, attached, PURPOSE);

    List<Optional<Mailboxes>> shared = new ArrayList<>();
    for (int n = 0; n < peers.length; n++) {
      offers.get(n).ifPresent(offer -> offer.withdraw().run());
      Optional<Block> inbox = offers.get(n).map(Offer::block);
      Optional<Block> outbox = outboxes.get(n);
      if (outbox.isPresent() && answers[n][0] == 1) {
        shared.add(
            Optional.of(new Mailboxes(remote.get(n), ring, inbox.orElseThrow(), outbox.get())));
      } else {
        inbox.ifPresent(Block::close);
        outbox.ifPresent(Block::close);
        shared.add(Optional.empty());
      }
    }
    return shared;
  }

  Link buffers(MemorySegment[] fields) {
    return new PipeLink(
        parcels,
        fields,
        new Pipe(outbox.segment(), Pipe.buffers(parcels.packs())),
        new Pipe(inbox.segment(), Pipe.buffers(parcels.unpacks())));
  }

  Optional<Link> ring(MemorySegment[] fields) {
    return hasRing
        ? Optional.of(
            new PipeLink(
                parcels, fields, ringIn(outbox, parcels.packs()), ringIn(inbox, parcels.unpacks())))
        : Optional.empty();
  }

  void close() {
    inbox.close();
    outbox.close();
  }

  private static Pipe ringIn(Block box, Chunk[] chunks) {
    return new Pipe(box.segment().asSlice(bytes(chunks, false)), Pipe.ring(chunks));
  }

  private static long bytes(Chunk[] chunks, boolean ring) {
    return Pipe.bytes(Pipe.buffers(chunks)) + (ring ? Pipe.bytes(Pipe.ring(chunks)) : 0);
  }
}
