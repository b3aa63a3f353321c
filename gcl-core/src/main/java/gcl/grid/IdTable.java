package gcl.grid;

import gcl.internal.os.Hash;
import java.util.Arrays;

/** Finds an id's first position in an array, with 6 bytes for each and no boxing. */
final class IdTable {
  /** The most ids, so that a table that is at most two thirds full fits an array. */
  static final int MOST_IDS = 1 << 29;

  static final int ABSENT = -1;

  private final long[] ids;
  private final int[] positions;

  /** Keeps an array, which nothing changes any more. */
  IdTable(long[] ids) {
    this.ids = ids;
    positions = new int[ids.length + ids.length / 2 + 1];
    Arrays.fill(positions, ABSENT);
    for (int position = ids.length - 1; position >= 0; position--) {
      positions[slot(ids[position])] = position;
    }
  }

  /** Returns the first position of an id, or {@link #ABSENT}. */
  int find(long id) {
    return positions[slot(id)];
  }

  private int slot(long id) {
    int slot =
        (int) ((Integer.toUnsignedLong((int) Hash.mix(id)) * positions.length) >>> Integer.SIZE);
    while (positions[slot] != ABSENT && ids[positions[slot]] != id) {
      slot = slot + 1 < positions.length ? slot + 1 : 0;
    }
    return slot;
  }
}
