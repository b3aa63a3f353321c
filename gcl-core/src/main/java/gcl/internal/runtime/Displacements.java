package gcl.internal.runtime;

import java.lang.foreign.MemorySegment;

/**
 * Where each rank's block lies when all of them follow one another, in bytes.
 *
 * @param starts one for each rank, and then the end
 */
@SuppressWarnings("ArrayRecordComponent")
record Displacements(long[] starts) {
  static Displacements equal(int ranks, long bytes) {
    long[] starts = new long[ranks + 1];
    for (int rank = 0; rank < ranks; rank++) {
      starts[rank + 1] = Math.addExact(starts[rank], bytes);
    }
    return new Displacements(starts);
  }

  /** Cuts {@code bytes} into nearly equal blocks. */
  static Displacements sharing(int ranks, long bytes) {
    Displacements blocks = equal(ranks, bytes / ranks);
    blocks.starts[ranks] = bytes;
    return blocks;
  }

  static Displacements of(int[] counts, int width) {
    long[] starts = new long[counts.length + 1];
    for (int rank = 0; rank < counts.length; rank++) {
      starts[rank + 1] = Math.addExact(starts[rank], (long) counts[rank] * width);
    }
    return new Displacements(starts);
  }

  long total() {
    return starts[starts.length - 1];
  }

  long start(int rank) {
    return starts[rank];
  }

  long bytes(int from, int to) {
    return starts[to] - starts[from];
  }

  MemorySegment slice(MemorySegment all, int rank) {
    return slice(all, rank, rank + 1);
  }

  MemorySegment slice(MemorySegment all, int from, int to) {
    return all.asSlice(starts[from], bytes(from, to));
  }
}
