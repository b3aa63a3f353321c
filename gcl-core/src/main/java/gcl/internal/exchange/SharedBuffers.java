package gcl.internal.exchange;

import gcl.internal.os.NativeBuffer;
import gcl.internal.plan.RouteChoice.Way;
import gcl.internal.runtime.Group;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.SharedMemory.Offer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The shared memory between two ranks of a host, of which each allocates one block. The blocks hold
 * the halves of a {@link SlotRing} of full-size buffers and, on the ring route, of the ring.
 */
record SharedBuffers(PeerChunks chunks, boolean hasRing, NativeBuffer own, NativeBuffer other) {
  static final String PURPOSE = "planning a halo exchange";

  /** With more, a rank packs so far ahead that the planes have left its cache when it unpacks. */
  private static final int RING_SLOTS = 2;

  /** Sets up mailboxes with each peer; empty for one with which either side cannot share memory. */
  static List<Optional<SharedBuffers>> share(Group group, List<PeerChunks> remote, Way way) {
    SharedMemory memory = group.self().transport().sharedMemory();
    boolean ring = way == Way.RING;
    int[] peers = remote.stream().mapToInt(PeerChunks::peer).toArray();
    long[] bytes = remote.stream().mapToLong(chunks -> bytes(chunks, ring)).toArray();

    List<Optional<Offer>> offers = new ArrayList<>();
    long[][] offered = new long[peers.length][];
    for (int n = 0; n < peers.length; n++) {
      boolean near = way != Way.MESSAGES && memory.reaches(group.worldRank(peers[n]));
      offers.add(near ? memory.offer(bytes[n]) : Optional.empty());
      offered[n] = offers.get(n).map(offer -> new long[] {1, offer.handle()}).orElse(new long[2]);
    }
    long[][] theirs = group.swap(peers, offered, PURPOSE);

    List<Optional<NativeBuffer>> others = new ArrayList<>();
    long[][] attached = new long[peers.length][];
    for (int n = 0; n < peers.length; n++) {
      others.add(
          offers.get(n).isPresent() && theirs[n][0] == 1
              ? memory.attach(group.worldRank(peers[n]), theirs[n][1], bytes[n])
              : Optional.empty());
      attached[n] = new long[] {others.get(n).isPresent() ? 1 : 0};
    }
    long[][] answers = group.swap(peers, attached, PURPOSE);

    List<Optional<SharedBuffers>> shared = new ArrayList<>();
    for (int n = 0; n < peers.length; n++) {
      offers.get(n).ifPresent(offer -> offer.withdraw().run());
      Optional<NativeBuffer> own = offers.get(n).map(Offer::block);
      Optional<NativeBuffer> other = others.get(n);
      if (other.isPresent() && answers[n][0] == 1) {
        shared.add(
            Optional.of(new SharedBuffers(remote.get(n), ring, own.orElseThrow(), other.get())));
      } else {
        own.ifPresent(NativeBuffer::close);
        other.ifPresent(NativeBuffer::close);
        shared.add(Optional.empty());
      }
    }
    return shared;
  }

  Link buffers(MemorySegment[] fields) {
    return link(fields, 0, bufferSlots(chunks));
  }

  Optional<Link> ring(MemorySegment[] fields) {
    return hasRing
        ? Optional.of(link(fields, bytes(chunks, false), ringSlots(chunks)))
        : Optional.empty();
  }

  void close() {
    own.close();
    other.close();
  }

  private Link link(MemorySegment[] fields, long offset, long[] slotBytes) {
    var ring =
        new SlotRing(own.segment().asSlice(offset), other.segment().asSlice(offset), slotBytes);
    return new SlotLink(chunks, fields, ring);
  }

  /** Returns slots for a whole step, with which a sender never has to wait. */
  private static long[] bufferSlots(PeerChunks chunks) {
    return IntStream.range(0, chunks.packs().length)
        .mapToLong(n -> Math.max(chunks.packs()[n].bytes(), chunks.unpacks()[n].bytes()))
        .toArray();
  }

  /** Returns a few slots that stay in cache, each fit for any chunk. */
  private static long[] ringSlots(PeerChunks chunks) {
    long[] chunkBytes = bufferSlots(chunks);
    long[] slotBytes = new long[Math.min(RING_SLOTS, chunkBytes.length)];
    Arrays.fill(slotBytes, LongStream.of(chunkBytes).max().orElseThrow());
    return slotBytes;
  }

  private static long bytes(PeerChunks chunks, boolean ring) {
    return SlotRing.halfBytes(bufferSlots(chunks))
        + (ring ? SlotRing.halfBytes(ringSlots(chunks)) : 0);
  }
}
