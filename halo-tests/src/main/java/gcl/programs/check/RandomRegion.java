package gcl.programs.check;

import gcl.window.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A region that names no byte twice, and where its bytes lie by a reckoning of our own. */
final class RandomRegion {
  private static final int WIDEST_GAP = 12;
  private static final int MOST_REPEATS = 400;

  final Region region;

  /** The offset of each byte, in order. */
  final int[] places;

  private final int[] lengths;
  private final int[] counts;

  /** Lays pieces and levels out in a random order, with gaps of any number of bytes. */
  private RandomRegion(Random random, int[] lengths, int[] counts) {
    this.lengths = lengths;
    this.counts = counts;
    int gap = random.nextInt(4) == 0 ? 1 : WIDEST_GAP;
    int first = random.nextInt(WIDEST_GAP);
    int extent = 0;
    int[] offsets = new int[lengths.length];
    for (int piece : order(random, lengths.length)) {
      offsets[piece] = first + extent;
      extent += lengths[piece] + random.nextInt(gap);
    }
    int[] strides = new int[counts.length];
    for (int level : order(random, counts.length)) {
      strides[level] = extent + random.nextInt(gap);
      extent = strides[level] * counts[level];
    }
    Region built =
        lengths.length == 1
            ? Region.of(offsets[0], lengths[0])
            : Region.ofPieces(longs(offsets), longs(lengths));
    int[] all =
        IntStream.range(0, lengths.length)
            .flatMap(piece -> IntStream.range(offsets[piece], offsets[piece] + lengths[piece]))
            .toArray();
    for (int level = 0; level < counts.length; level++) {
      built = built.repeated(counts[level], strides[level]);
      all = repeated(all, counts[level], strides[level]);
    }
    region = built;
    places = all;
  }

  /** Returns a contiguous, strided or vector region of whole elements; it may be empty. */
  static RandomRegion any(Random random, int element) {
    int[] lengths =
        random
            .ints(random.nextInt(3) == 0 ? random.nextInt(12) : 1, 0, 14)
            .map(n -> n * element)
            .toArray();
    int[] counts = new int[random.nextInt(4) == 0 ? 0 : 1 + random.nextInt(Region.MAX_LEVELS)];
    for (int level = 0, repeats = 1; level < counts.length; level++) {
      counts[level] = 1 + random.nextInt(Math.min(level < 2 ? 9 : 3, MOST_REPEATS / repeats));
      repeats *= counts[level];
    }
    return new RandomRegion(random, lengths, counts);
  }

  /** Returns rows of bytes, at one stride for each count. */
  static RandomRegion rows(Random random, int rowBytes, int... counts) {
    return new RandomRegion(random, new int[] {rowBytes}, counts);
  }

  /** Returns a region of as many bytes: of the same shape, contiguous, or cut up anew. */
  RandomRegion partner(Random random, int element) {
    return switch (random.nextInt(4)) {
      case 0 -> rows(random, places.length);
      case 1 -> {
        int elements = places.length / element;
        int[] cuts =
            IntStream.concat(IntStream.of(0, elements), random.ints(6, 0, elements + 1))
                .sorted()
                .toArray();
        int[] pieces = new int[cuts.length - 1];
        Arrays.setAll(pieces, n -> (cuts[n + 1] - cuts[n]) * element);
        yield new RandomRegion(random, pieces, new int[0]);
      }
      default -> new RandomRegion(random, lengths, counts);
    };
  }

  /** Returns the size of the least memory that holds it, and of no less than its first offset. */
  int end() {
    return Math.max(WIDEST_GAP, Arrays.stream(places).max().orElse(0) + 1);
  }

  private static int[] repeated(int[] places, int count, int stride) {
    int[] all = new int[places.length * count];
    Arrays.setAll(all, n -> places[n % places.length] + n / places.length * stride);
    return all;
  }

  private static List<Integer> order(Random random, int count) {
    var order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    if (random.nextInt(3) == 0) {
      Collections.shuffle(order, random);
    }
    return order;
  }

  private static long[] longs(int[] values) {
    return Arrays.stream(values).asLongStream().toArray();
  }
}
