package gcl.internal.exchange;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The traffic with one other rank, compiled to pass through buffers. Empty chunks make both
 * directions equally long.
 */
@SuppressWarnings("ArrayRecordComponent") // walked at every step, and never compared
record PeerChunks(int peer, Chunk[] packs, Chunk[] unpacks) {
  /** With more, a rank packs so far ahead that the planes have left its cache when it unpacks. */
  private static final int RING_SLOTS = 2;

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
}
