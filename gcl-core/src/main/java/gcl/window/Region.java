package gcl.window;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A sequence of bytes in a span or a window: one or more pieces, repeated at up to 8 strides. It is
 * immutable, and worth keeping if it is used often.
 *
 * {@snippet :
 * Region row = Region.of(offset, 80);
 * Region block = row.repeated(rows, rowStride).repeated(planes, planeStride);
 * Region scattered = Region.ofPieces(offsets, lengths);
 * }
 *
 * <p>A transfer pairs the bytes of its two regions in order, so their shapes may differ.
 */
public final class Region {
  /** How often {@link #repeated} may be applied. */
  public static final int MAX_LEVELS = 8;

  private static final long[] NONE = {};

  /** The pieces, of which none is empty. */
  final long[] offsets;

  final long[] lengths;

  /** The levels, innermost first. */
  final long[] counts;

  final long[] strides;

  /** The least range that holds all bytes. */
  final long start;

  final long end;

  /** True only if no byte comes twice. */
  final boolean disjoint;

  private final long bytes;

  /** The pieces' lengths, or-ed together. */
  private final long lengthBits;

  private Region(long offset, long length) {
    offsets = length == 0 ? NONE : new long[] {offset};
    lengths = length == 0 ? NONE : new long[] {length};
    counts = NONE;
    strides = NONE;
    start = offset;
    end = offset + length;
    disjoint = true;
    bytes = length;
    lengthBits = length;
  }

  private Region(long[] offsets, long[] lengths) {
    this.offsets = offsets;
    this.lengths = lengths;
    counts = NONE;
    strides = NONE;
    start = Arrays.stream(offsets).min().orElse(0);
    end = IntStream.range(0, offsets.length).mapToLong(this::endOfPiece).max().orElse(0);
    int[] sorted =
        IntStream.range(0, offsets.length)
            .boxed()
            .sorted(Comparator.comparingLong(piece -> offsets[piece]))
            .mapToInt(piece -> piece)
            .toArray();
    disjoint =
        IntStream.range(1, sorted.length)
            .allMatch(n -> endOfPiece(sorted[n - 1]) <= offsets[sorted[n]]);
    bytes = Arrays.stream(lengths).reduce(0, Math::addExact);
    lengthBits = Arrays.stream(lengths).reduce(0, (bits, length) -> bits | length);
  }

  private Region(Region inner, long count, long stride) {
    offsets = inner.offsets;
    lengths = inner.lengths;
    counts = append(inner.counts, count);
    strides = append(inner.strides, stride);
    bytes = Math.multiplyExact(inner.bytes, count);
    start = inner.start;
    end = bytes == 0 ? start : Math.addExact(inner.end, Math.multiplyExact(count - 1, stride));
    disjoint = inner.disjoint && (count <= 1 || stride >= inner.end - inner.start);
    lengthBits = inner.lengthBits;
  }

  /** Returns {@code bytes} that lie side by side. */
  public static Region of(long offset, long bytes) {
    requirePiece(offset, bytes);
    return new Region(offset, bytes);
  }

  /** Returns a vector of pieces in any order. The arrays are copied. */
  public static Region ofPieces(long[] offsets, long[] lengths) {
    long[] starts = offsets.clone();
    long[] sizes = lengths.clone();
    if (starts.length != sizes.length) {
      throw new IllegalArgumentException(
          "a region has %d offsets but %d lengths; give one of each for every piece"
              .formatted(starts.length, sizes.length));
    }
    int kept = 0;
    for (int n = 0; n < starts.length; n++) {
      requirePiece(starts[n], sizes[n]);
      if (sizes[n] > 0) {
        starts[kept] = starts[n];
        sizes[kept++] = sizes[n];
      }
    }
    try {
      return new Region(Arrays.copyOf(starts, kept), Arrays.copyOf(sizes, kept));
    } catch (ArithmeticException _) {
      throw tooLarge();
    }
  }

  /** Returns {@code count} copies of this region, each {@code stride} bytes after the last. */
  public Region repeated(long count, long stride) {
    if (count < 0 || stride < 0) {
      throw new IllegalArgumentException(
          "a region cannot be repeated %d times at stride %d; use numbers of at least 0"
              .formatted(count, stride));
    }
    if (counts.length == MAX_LEVELS) {
      throw new IllegalArgumentException(
          "a region has at most %d levels of strides; split the transfer".formatted(MAX_LEVELS));
    }
    try {
      return new Region(this, count, stride);
    } catch (ArithmeticException _) {
      throw tooLarge();
    }
  }

  /** Returns how many bytes the region has, not counting the gaps. */
  public long bytes() {
    return bytes;
  }

  /** Returns a text such as {@code 24 bytes from offset 8 to 32}. */
  @Override
  public String toString() {
    return "%d bytes from offset %d to %d".formatted(bytes, start, end);
  }

  boolean isContiguous() {
    return offsets.length == 1 && disjoint && end - start == bytes;
  }

  /** Returns whether each piece holds whole elements of this size, which is a power of two. */
  boolean holdsWhole(int elementBytes) {
    return (lengthBits & (elementBytes - 1)) == 0;
  }

  private long endOfPiece(int piece) {
    return offsets[piece] + lengths[piece];
  }

  private static void requirePiece(long offset, long bytes) {
    if (offset < 0 || bytes < 0) {
      throw new IllegalArgumentException(
          "there are no %d bytes at offset %d; use numbers of at least 0".formatted(bytes, offset));
    }
    if (offset + bytes < 0) {
      throw tooLarge();
    }
  }

  private static IllegalArgumentException tooLarge() {
    return new IllegalArgumentException(
        "a region reaches past 2^63 bytes; check its offsets, counts and strides");
  }

  private static long[] append(long[] values, long value) {
    long[] more = Arrays.copyOf(values, values.length + 1);
    more[values.length] = value;
    return more;
  }
}
