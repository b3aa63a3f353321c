package gcl.route;

import gcl.route.Meter.Phase;
import java.lang.foreign.MemorySegment;

/**
 * Packs chunks into the other rank's {@link Pipe} and unpacks its own. The ring and the full-size
 * buffers are both this link, and differ only in their slots.
 */
final class PipeLink implements Link {
  private final Parcels parcels;
  private final MemorySegment[] fields;
  private final Pipe out;
  private final Pipe in;
  private long written;
  private long knownRead;
  private long read;
  private int packed;
  private int unpacked;

  PipeLink(Parcels parcels, MemorySegment[] fields, Pipe out, Pipe in) {
    this.parcels = parcels;
    this.fields = fields;
    this.out = out;
    this.in = in;
  }

  @Override
  public int peer() {
    return parcels.peer();
  }

  @Override
  public void start() {
    // The peer sent us something in the last step, so it had read all of the step before. Knowing
    // that saves fetching its count.
    knownRead = Math.max(knownRead, written - parcels.packs().length);
    packed = 0;
    unpacked = 0;
  }

  @Override
  public boolean give(Meter meter) {
    if (packed == parcels.packs().length || !hasRoom()) {
      return false;
    }
    meter.enter(Phase.PACK);
    parcels.packs()[packed++].pack(fields, out.slot(written));
    out.publishWritten(++written);
    return true;
  }

  @Override
  public boolean take(Meter meter) {
    int left = parcels.unpacks().length - unpacked;
    long ready = left == 0 ? 0 : in.written() - read;
    if (ready == 0) {
      return false;
    }
    meter.enter(Phase.UNPACK);
    // With nothing more to pack or wait for, go backwards: what was packed last is still in cache.
    int count = ready >= left && packed == parcels.packs().length ? left : 1;
    for (int n = count - 1; n >= 0; n--) {
      parcels.unpacks()[unpacked + n].unpack(in.slot(read + n), fields);
    }
    unpacked += count;
    read += count;
    in.publishRead(read);
    return true;
  }

  @Override
  public boolean done() {
    return packed == parcels.packs().length && unpacked == parcels.unpacks().length;
  }

  private boolean hasRoom() {
    if (written - knownRead >= out.slots()) {
      knownRead = out.read();
    }
    return written - knownRead < out.slots();
  }
}
