package gcl.internal.exchange;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The traffic with one other rank, compiled to pass through buffers. Empty chunks make both
 * directions equally long.
 */
@SuppressWarnings("ArrayRecordComponent") // walked at every step, and never compared
record PeerChunks(int peer, Chunk[] packs, Chunk[] unpacks) {
  /** With more, a rank packs so far ahead that the planes have left its cache when it unpacks. */
  private static final int RING_SLOTS = 2;

  /** Long beside the cost of a message, and short enough for a core's cache. */
  private static final long PIECE_BYTES = 256 << 10;

  /** Returns the sizes of slots for a whole step, with which a sender never has to wait. */
  long[] stepSlots() {
    return IntStream.range(0, packs.length)
        .mapToLong(n -> Math.max(packs[n].bytes(), unpacks[n].bytes()))
        .toArray();
  }

  /** Returns the sizes of a few slots that stay in cache, each fit for any chunk. */
  long[] ringSlots() {
    long[] slotBytes = new long[Math.min(RING_SLOTS, packs.length)];
    Arrays.fill(slotBytes, LongStream.of(stepSlots()).max().orElseThrow());
    return slotBytes;
  }

  /** Returns the runs of chunks that each travel as one message. Both ranks cut alike. */
  List<PeerChunks> pieces(int most) {
    long[] sizes = stepSlots();
    long total = LongStream.of(sizes).sum();
    long count = Math.clamp(total / PIECE_BYTES, 1, most);
    long share = total / count;
    List<PeerChunks> pieces = new ArrayList<>();
    long bytes = 0;
    for (int begin = 0, end = 1; end <= sizes.length; end++) {
      bytes += sizes[end - 1];
      if (end == sizes.length
          || (pieces.size() + 1 < count && bytes >= (pieces.size() + 1) * share)) {
        pieces.add(
            new PeerChunks(
                peer,
                Arrays.copyOfRange(packs, begin, end),
                Arrays.copyOfRange(unpacks, begin, end)));
        begin = end;
      }
    }
    return pieces;
  }

  long bytesOut() {
    return Stream.of(packs).mapToLong(Chunk::bytes).sum();
  }

  long bytesIn() {
    return Stream.of(unpacks).mapToLong(Chunk::bytes).sum();
  }

  /** Returns whether buffers for the longer direction would waste little on the shorter one. */
  boolean isBalanced() {
    return 4 * Math.min(bytesOut(), bytesIn()) >= 3 * Math.max(bytesOut(), bytesIn());
  }
}
