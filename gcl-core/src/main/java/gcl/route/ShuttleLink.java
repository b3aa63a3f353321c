package gcl.route;

import gcl.route.Meter.Phase;
import java.lang.foreign.MemorySegment;

/**
 * Packs chunks into a {@link Shuttle}'s slots and unpacks those that come back. The ring and the
 * full-size buffers are both this link, and differ only in their slots.
 */
final class ShuttleLink implements Link {
  private final int peer;
  private final Chunk[] packs;
  private final Chunk[] unpacks;
  private final MemorySegment[] fields;
  private final Shuttle shuttle;

  /** The chunks of all steps before this one. */
  private long before;

  private int packed;
  private int unpacked;

  ShuttleLink(Parcels parcels, MemorySegment[] fields, Shuttle shuttle) {
    this.peer = parcels.peer();
    this.packs = parcels.packs();
    this.unpacks = parcels.unpacks();
    this.fields = fields;
    this.shuttle = shuttle;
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
  public boolean give(Meter meter) {
    if (packed == packs.length || packed - unpacked == shuttle.lead()) {
      return false;
    }
    meter.enter(Phase.PACK);
    packs[packed].pack(fields, shuttle.outgoing(before + packed));
    shuttle.publishSent(before + ++packed);
    return true;
  }

  @Override
  public boolean take(Meter meter) {
    int left = unpacks.length - unpacked;
    long ready = left == 0 ? 0 : shuttle.arrived() - before - unpacked;
    if (ready == 0) {
      return false;
    }
    meter.enter(Phase.UNPACK);
    // With nothing more to pack or wait for, go backwards: what was packed last is still in cache.
    int count = ready >= left && packed == packs.length ? left : 1;
    for (int n = unpacked + count - 1; n >= unpacked; n--) {
      unpacks[n].unpack(shuttle.incoming(before + n), fields);
    }
    unpacked += count;
    return true;
  }

  @Override
  public boolean done() {
    return packed == packs.length && unpacked == unpacks.length;
  }
}
