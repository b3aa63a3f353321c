package gcl.route;

import gcl.os.Block;
import gcl.route.Meter.Phase;
import gcl.transport.Endpoint;
import gcl.transport.Repeated;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Packs everything for one rank into one persistent message, and unpacks the one it gets. */
final class MessageLink implements Link, AutoCloseable {
  private final Parcels parcels;
  private final MemorySegment[] fields;
  private final Block outbox;
  private final Block inbox;
  private final MemorySegment[] outParts;
  private final MemorySegment[] inParts;
  private final Repeated send;
  private final Repeated receive;
  private int packed;
  private int unpacked;
  private boolean sent;

  /** Where the messages go: the peer's number on the wire, and the tags that each side chose. */
  record Address(Endpoint wire, int peer, int ownTag, int peerTag) {}

  MessageLink(Parcels parcels, MemorySegment[] fields, Address address) {
    this.parcels = parcels;
    this.fields = fields;
    outbox = buffer(parcels.packs());
    inbox = buffer(parcels.unpacks());
    outParts = parts(outbox, parcels.packs());
    inParts = parts(inbox, parcels.unpacks());
    send = address.wire.repeatedSend(address.peer, address.peerTag, outbox.segment());
    receive = address.wire.repeatedReceive(address.peer, address.ownTag, inbox.segment());
  }

  @Override
  public int peer() {
    return parcels.peer();
  }

  @Override
  public void start() {
    packed = 0;
    unpacked = 0;
    sent = false;
    receive.start();
  }

  @Override
  public boolean give(Meter meter) {
    if (packed == outParts.length) {
      boolean was = sent;
      sent = sent || send.test();
      return sent != was;
    }
    meter.enter(Phase.PACK);
    parcels.packs()[packed].pack(fields, outParts[packed]);
    if (++packed == outParts.length) {
      meter.enter(Phase.SEND);
      send.start();
    }
    return true;
  }

  @Override
  public boolean take(Meter meter) {
    // Our own message goes first, since the peer waits for it.
    if (packed < outParts.length || unpacked == inParts.length || !receive.test()) {
      return false;
    }
    meter.enter(Phase.UNPACK);
    int last = inParts.length - ++unpacked; // backwards: what was packed last is still in cache
    parcels.unpacks()[last].unpack(inParts[last], fields);
    return true;
  }

  @Override
  public boolean done() {
    return sent && unpacked == inParts.length;
  }

  @Override
  public void close() {
    send.close();
    receive.close();
    outbox.close();
    inbox.close();
  }

  private static Block buffer(Chunk[] chunks) {
    return Block.allocate(Arrays.stream(chunks).mapToLong(Chunk::bytes).sum());
  }

  private static MemorySegment[] parts(Block buffer, Chunk[] chunks) {
    MemorySegment[] parts = new MemorySegment[chunks.length];
    long offset = 0;
    for (int n = 0; n < parts.length; n++) {
      parts[n] = buffer.segment().asSlice(offset, chunks[n].bytes());
      offset += chunks[n].bytes();
    }
    return parts;
  }
}
