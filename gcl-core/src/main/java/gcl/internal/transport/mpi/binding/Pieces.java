package gcl.internal.transport.mpi.binding;

import java.util.Arrays;

/** The bytes of another rank's block that one operation touches: few enough for MPI's ints. */
public final class Pieces {
  private static final int MOST_PIECES = 1024;
  private static final int MOST_BYTES = 1 << 30;

  private long[] offsets = new long[1];
  private int[] lengths = new int[1];
  private int count;
  private int bytes;

  /** Returns how long the next piece may be. */
  public int room() {
    return count == MOST_PIECES ? 0 : MOST_BYTES - bytes;
  }

  /** Appends a piece that overlaps none of the others. */
  public void add(long offset, long length) {
    if (count == 0 || offset != end()) {
      if (count == offsets.length) {
        offsets = Arrays.copyOf(offsets, 4 * count);
        lengths = Arrays.copyOf(lengths, 4 * count);
      }
      offsets[count++] = offset;
    }
    lengths[count - 1] += (int) length;
    bytes += (int) length;
  }

  public int bytes() {
    return bytes;
  }

  /** Returns where the last piece ends. */
  public long end() {
    return offsets[count - 1] + lengths[count - 1];
  }

  /** Returns where each piece starts. */
  public long[] offsets() {
    return Arrays.copyOf(offsets, count);
  }

  /** Returns each piece's length, in elements of this size. */
  public int[] counts(int elementBytes) {
    int[] counts = new int[count];
    Arrays.setAll(counts, piece -> lengths[piece] / elementBytes);
    return counts;
  }
}
