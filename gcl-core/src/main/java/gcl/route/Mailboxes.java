package gcl.route;

import gcl.group.Group;
import gcl.os.Block;
import gcl.route.Choice.Way;
import gcl.transport.SharedMemory;
import gcl.transport.SharedMemory.Offer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The shared memory between two ranks of a host, of which each allocates one block. The blocks hold
 * the halves of a {@link Shuttle} of full-size buffers and, on the ring route, of the ring.
 */
record Mailboxes(Parcels parcels, boolean hasRing, Block own, Block other) {
  static final String PURPOSE = "planning a halo exchange";

  /** With more, a rank packs so far ahead that the planes have left its cache when it unpacks. */
  private static final int RING_SLOTS = 2;

  /** Sets up mailboxes with each peer; empty for one with which either side cannot share memory. */
  static List<Optional<Mailboxes>> share(Group group, List<Parcels> remote, Way way) {
    SharedMemory memory = group.self().transport().sharedMemory();
    boolean ring = way == Way.RING;
    int[] peers = remote.stream().mapToInt(Parcels::peer).toArray();
    long[] bytes = remote.stream().mapToLong(parcels -> bytes(parcels, ring)).toArray();

    List<Optional<Offer>> offers = new ArrayList<>();
    long[][] offered = new long[peers.length][];
    for (int n = 0; n < peers.length; n++) {
      boolean near = way != Way.MESSAGES && memory.reaches(group.worldRank(peers[n]));
      offers.add(near ? memory.offer(bytes[n]) : Optional.empty());
      offered[n] = offers.get(n).map(offer -> new long[] {1, offer.handle()}).orElse(new long[2]);
    }
    long[][] theirs = group.swap(peers, offered, PURPOSE);

    List<Optional<Block>> others = new ArrayList<>();
    long[][] attached = new long[peers.length][];
    for (int n = 0; n < peers.length; n++) {
      others.add(
          offers.get(n).isPresent() && theirs[n][0] == 1
              ? memory.attach(group.worldRank(peers[n]), theirs[n][1], bytes[n])
              : Optional.empty());
      attached[n] = new long[] {others.get(n).isPresent() ? 1 : 0};
    }
    long[][] answers = group.swap(peers, attached, PURPOSE);

    List<Optional<Mailboxes>> shared = new ArrayList<>();
    for (int n = 0; n < peers.length; n++) {
      offers.get(n).ifPresent(offer -> offer.withdraw().run());
      Optional<Block> own = offers.get(n).map(Offer::block);
      Optional<Block> other = others.get(n);
      if (other.isPresent() && answers[n][0] == 1) {
        shared.add(Optional.of(new Mailboxes(remote.get(n), ring, own.orElseThrow(), other.get())));
      } else {
        own.ifPresent(Block::close);
        other.ifPresent(Block::close);
        shared.add(Optional.empty());
      }
    }
    return shared;
  }

  Link buffers(MemorySegment[] fields) {
    return link(fields, 0, bufferSlots(parcels));
  }

  Optional<Link> ring(MemorySegment[] fields) {
    return hasRing
        ? Optional.of(link(fields, bytes(parcels, false), ringSlots(parcels)))
        : Optional.empty();
  }

  void close() {
    own.close();
    other.close();
  }

  private Link link(MemorySegment[] fields, long offset, long[] slotBytes) {
    var shuttle =
        new Shuttle(own.segment().asSlice(offset), other.segment().asSlice(offset), slotBytes);
    return new ShuttleLink(parcels, fields, shuttle);
  }

  /** Returns slots for a whole step, with which a sender never has to wait. */
  private static long[] bufferSlots(Parcels parcels) {
    return IntStream.range(0, parcels.packs().length)
        .mapToLong(n -> Math.max(parcels.packs()[n].bytes(), parcels.unpacks()[n].bytes()))
        .toArray();
  }

  /** Returns a few slots that stay in cache, each fit for any chunk. */
  private static long[] ringSlots(Parcels parcels) {
    long[] chunkBytes = bufferSlots(parcels);
    long[] slotBytes = new long[Math.min(RING_SLOTS, chunkBytes.length)];
    Arrays.fill(slotBytes, LongStream.of(chunkBytes).max().orElseThrow());
    return slotBytes;
  }

  private static long bytes(Parcels parcels, boolean ring) {
    return Shuttle.halfBytes(bufferSlots(parcels))
        + (ring ? Shuttle.halfBytes(ringSlots(parcels)) : 0);
  }
}
