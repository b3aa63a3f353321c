package gcl.internal.exchange;

import gcl.internal.os.NativeBuffer;
import gcl.internal.spi.Peers.MessageAddress;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.spi.Phase;
import gcl.internal.trace.PhaseTimer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Packs everything for one rank into one persistent message, and unpacks the one it gets. */
final class MessageLink implements Link, AutoCloseable {
  private final PeerChunks chunks;
  private final MemorySegment[] fields;
  private final NativeBuffer outbox;
  private final NativeBuffer inbox;
  private final MemorySegment[] outParts;
  private final MemorySegment[] inParts;
  private final PersistentRequest send;
  private final PersistentRequest receive;
  private int packed;
  private int unpacked;
  private boolean sent;

  MessageLink(PeerChunks chunks, MemorySegment[] fields, MessageAddress address) {
    this.chunks = chunks;
    this.fields = fields;
    outbox = buffer(chunks.packs());
    inbox = buffer(chunks.unpacks());
    outParts = parts(outbox, chunks.packs());
    inParts = parts(inbox, chunks.unpacks());
    send = address.send(outbox.segment());
    receive = address.receive(inbox.segment());
  }

  @Override
  public int peer() {
    return chunks.peer();
  }

  @Override
  public void start() {
    packed = 0;
    unpacked = 0;
    sent = false;
    receive.start();
  }

  @Override
  public boolean give(PhaseTimer timer) {
    if (packed == outParts.length) {
      boolean was = sent;
      sent = sent || send.test();
      return sent != was;
    }
    timer.enter(Phase.PACK);
    chunks.packs()[packed].pack(fields, outParts[packed]);
    if (++packed == outParts.length) {
      timer.enter(Phase.SEND);
      send.start();
    }
    return true;
  }

  @Override
  public boolean take(PhaseTimer timer) {
    // Our own message goes first, since the peer waits for it.
    if (packed < outParts.length || unpacked == inParts.length || !receive.test()) {
      return false;
    }
    timer.enter(Phase.UNPACK);
    int last = inParts.length - ++unpacked; // backwards: what was packed last is still in cache
    chunks.unpacks()[last].unpack(inParts[last], fields);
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

  private static NativeBuffer buffer(Chunk[] chunks) {
    return NativeBuffer.allocate(Arrays.stream(chunks).mapToLong(Chunk::bytes).sum());
  }

  private static MemorySegment[] parts(NativeBuffer buffer, Chunk[] chunks) {
    MemorySegment[] parts = new MemorySegment[chunks.length];
    long offset = 0;
    for (int n = 0; n < parts.length; n++) {
      parts[n] = buffer.segment().asSlice(offset, chunks[n].bytes());
      offset += chunks[n].bytes();
    }
    return parts;
  }
}
