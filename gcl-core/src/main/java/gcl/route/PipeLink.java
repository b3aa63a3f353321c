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
    if (unpacked == parcels.unpacks().length || in.written() <= read) {
      return false;
    }
    meter.enter(Phase.UNPACK);
    parcels.unpacks()[unpacked++].unpack(in.slot(read), fields);
    in.publishRead(++read);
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
