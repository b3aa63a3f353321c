package gcl.internal.exchange;

import gcl.internal.os.NativeBuffer;
import gcl.internal.os.Resources;
import gcl.internal.spi.Peers.MessageAddress;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.spi.Phase;
import gcl.internal.trace.PhaseTimer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Sends the cells for one rank as persistent messages, and unpacks those that it gets. A long
 * message goes in pieces, so that one travels while the next is packed, and each is unpacked while
 * its planes are still in cache. Pieces have one tag, and so match in order.
 *
 * <p>A slot holds one piece of each direction. If the two directions are of similar length, its two
 * buffers change roles at each use. A rank then packs into memory that it has just read, and not
 * into lines that the last send has left in another cache.
 */
final class MessageLink implements Link, AutoCloseable {
  /** Some chunks, their parts of a buffer, and the request that moves those. */
  @SuppressWarnings("ArrayRecordComponent") // walked at every step, and never compared
  private record Piece(Chunk[] chunks, MemorySegment[] parts, PersistentRequest request) {}

  private final int peer;
  private final MemorySegment[] fields;
  private final Resources resources = new Resources();
  private final int slots;
  private final int count;

  /** The pieces of as many steps as it takes for all buffers to have their first roles again. */
  private final Piece[] outgoing;

  private final Piece[] incoming;

  /** Where this step's pieces begin. */
  private int first;

  private int packed;
  private int sent;
  private int unpacked;

  /**
   * Sets up the requests.
   *
   * @param slots how many pieces may be under way in each direction
   */
  MessageLink(List<PeerChunks> pieces, int slots, MemorySegment[] fields, MessageAddress address) {
    this.peer = pieces.getFirst().peer();
    this.fields = fields;
    this.slots = slots;
    count = pieces.size();
    boolean swaps = pieces.stream().allMatch(PeerChunks::isBalanced);
    int steps = swaps ? 2 : 1;
    outgoing = new Piece[steps * count];
    incoming = new Piece[steps * count];
    for (int slot = 0; slot < slots; slot++) {
      int[] users = IntStream.iterate(slot, n -> n < count, n -> n + slots).toArray();
      long out = IntStream.of(users).mapToLong(n -> pieces.get(n).bytesOut()).max().orElseThrow();
      long in = IntStream.of(users).mapToLong(n -> pieces.get(n).bytesIn()).max().orElseThrow();
      MemorySegment[] buffers = {
        allocate(swaps ? Math.max(out, in) : out), allocate(swaps ? Math.max(out, in) : in)
      };
      for (int use = 0; use < steps * users.length; use++) {
        int n = users[use % users.length];
        int at = use / users.length * count + n;
        int sending = use % steps;
        outgoing[at] = piece(pieces.get(n).packs(), buffers[sending], address::send);
        incoming[at] = piece(pieces.get(n).unpacks(), buffers[1 - sending], address::receive);
      }
    }
  }

  @Override
  public int peer() {
    return peer;
  }

  @Override
  public void start() {
    first = first + count == outgoing.length ? 0 : count;
    packed = 0;
    sent = 0;
    unpacked = 0;
  }

  @Override
  public boolean trySend(PhaseTimer timer) {
    if (packed == count || packed - Math.min(sent, unpacked) == slots) {
      boolean isSent = sent < packed && outgoing[first + sent].request.test();
      sent += isSent ? 1 : 0;
      return isSent;
    }
    timer.enter(Phase.PACK);
    Piece piece = outgoing[first + packed];
    for (int n = 0; n < piece.chunks.length; n++) {
      piece.chunks[n].pack(fields, piece.parts[n]);
    }
    timer.enter(Phase.SEND);
    piece.request.start(); // first, since the peer waits for it
    incoming[first + packed++].request.start();
    return true;
  }

  @Override
  public boolean tryReceive(PhaseTimer timer) {
    if (unpacked == packed || !incoming[first + unpacked].request.test()) {
      return false;
    }
    timer.enter(Phase.UNPACK);
    Piece piece = incoming[first + unpacked++];
    for (int n = piece.chunks.length - 1; n >= 0; n--) { // what was packed last is still in cache
      piece.chunks[n].unpack(piece.parts[n], fields);
    }
    return true;
  }

  @Override
  public boolean done() {
    return sent == count && unpacked == count;
  }

  @Override
  public void close() {
    resources.close();
  }

  private MemorySegment allocate(long bytes) {
    NativeBuffer buffer = NativeBuffer.allocate(bytes);
    resources.add(buffer::close);
    return buffer.segment();
  }

  private Piece piece(
      Chunk[] chunks, MemorySegment buffer, Function<MemorySegment, PersistentRequest> setUp) {
    MemorySegment[] parts = new MemorySegment[chunks.length];
    long offset = 0;
    for (int n = 0; n < parts.length; n++) {
      parts[n] = buffer.asSlice(offset, chunks[n].bytes());
      offset += chunks[n].bytes();
    }
    PersistentRequest request = setUp.apply(buffer.asSlice(0, offset));
    resources.add(request::close);
    return new Piece(chunks, parts, request);
  }
}
