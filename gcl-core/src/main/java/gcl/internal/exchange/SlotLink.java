package gcl.internal.exchange;

import gcl.internal.spi.Phase;
import gcl.internal.trace.PhaseTimer;
import java.lang.foreign.MemorySegment;

/**
 * Packs chunks into a {@link SlotRing}'s slots and unpacks those that come back. The ring and the
 * full-size buffers are both this link, and differ only in their slots.
 */
final class SlotLink implements Link {
  private final int peer;
  private final Chunk[] packs;
  private final Chunk[] unpacks;
  private final MemorySegment[] fields;
  private final SlotRing ring;

  /** The chunks of all steps before this one. */
  private long before;

  private int packed;
  private int unpacked;

  SlotLink(PeerChunks chunks, MemorySegment[] fields, SlotRing ring) {
    this.peer = chunks.peer();
    this.packs = chunks.packs();
    this.unpacks = chunks.unpacks();
    this.fields = fields;
    this.ring = ring;
  }

  @Override
  public int peer() {
    return peer;
  }

  @Override
  public void start() {
    before += packed;
    packed = 0;
    unpacked = 0;
  }

  @Override
  public boolean trySend(PhaseTimer timer) {
    if (packed == packs.length || packed - unpacked == ring.lead()) {
      return false;
    }
    timer.enter(Phase.PACK);
    packs[packed].pack(fields, ring.outgoing(before + packed));
    ring.publishSent(before + ++packed);
    return true;
  }

  @Override
  public boolean tryReceive(PhaseTimer timer) {
    int left = unpacks.length - unpacked;
    long ready = left == 0 ? 0 : ring.arrived() - before - unpacked;
    if (ready == 0) {
      return false;
    }
    ring.prefetch(before + unpacked);
    timer.enter(Phase.UNPACK);
    // With nothing more to pack or wait for, go backwards: what was packed last is still in cache.
    int count = ready >= left && packed == packs.length ? left : 1;
    for (int n = unpacked + count - 1; n >= unpacked; n--) {
      unpacks[n].unpack(ring.incoming(before + n), fields);
    }
    unpacked += count;
    return true;
  }

  @Override
  public boolean done() {
    return packed == packs.length && unpacked == unpacks.length;
  }
}
