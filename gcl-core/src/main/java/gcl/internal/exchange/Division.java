package gcl.internal.exchange;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which of two ranks does which of the straight copies between them, if both are at hand. The other
 * rank's division is the mirror image of this one.
 */
@SuppressWarnings("ArrayRecordComponent") // walked at every step, and never compared
record Division(CopyTask[] own, CopyTask[] other) {
  /** What is claimed at once: a chunk into this rank's ghosts, and one into the other's. */
  record CopyTask(Chunk fetch, Chunk delivery) {}

  /** Has each rank fill its own ghosts, which leaves them in its cache. */
  static Division byTarget(Chunk[] fetches, Chunk[] deliveries) {
    return new Division(
        Stream.of(fetches).map(chunk -> new CopyTask(chunk, Chunk.EMPTY)).toArray(CopyTask[]::new),
        Stream.of(deliveries)
            .map(chunk -> new CopyTask(Chunk.EMPTY, chunk))
            .toArray(CopyTask[]::new));
  }

  /**
   * Has each rank copy both ways in half of the planes. In short rows a ghost shares its cache line
   * with the cells that are sent, so each line is then fetched once, by one core.
   *
   * @param first whether this rank takes the first half
   */
  static Division byPlanes(Chunk[] fetches, Chunk[] deliveries, boolean first) {
    int half = Math.ceilDiv(Math.max(fetches.length, deliveries.length), 2);
    Chunk[] in = Chunk.padded(fetches, 2 * half);
    Chunk[] out = Chunk.padded(deliveries, 2 * half);
    CopyTask[] all =
        IntStream.range(0, 2 * half)
            .mapToObj(n -> new CopyTask(in[n], out[n]))
            .toArray(CopyTask[]::new);
    CopyTask[] front = Arrays.copyOfRange(all, 0, half);
    CopyTask[] back = Arrays.copyOfRange(all, half, 2 * half);
    return first ? new Division(front, back) : new Division(back, front);
  }
}
