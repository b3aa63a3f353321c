package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;

/**
 * The cells at one end of a copy. Whatever the indexing, cutting the box cuts the cells.
 *
 * @param field the field's place in the exchange
 */
public record CopyRegion(int field, Box box, Indexing indexing) {
  /** Returns the cells of a field of one axis at these indices, which nothing changes any more. */
  static CopyRegion listed(int field, int[] indices) {
    Box positions = Box.of(indices.length, 1, 1);
    for (int n = 1; n < indices.length; n++) {
      if (indices[n] != indices[0] + n) {
        return new CopyRegion(field, positions, new IndexList(indices));
      }
    }
    return new CopyRegion(field, positions.shift(Axis.X, indices[0]), Indexing.DIRECT);
  }

  /** Returns the index of the nth cell, in a field of one axis. */
  int index(int n) {
    return switch (indexing) {
      case Indexing.Direct _ -> box.x0() + n;
      case Indexing.Packed packed -> Math.toIntExact(packed.start(box) + n);
      case IndexList list -> list.indices()[box.x0() + n];
    };
  }

  CopyRegion in(int otherField) {
    return new CopyRegion(otherField, box, indexing);
  }

  CopyRegion with(Box part) {
    return new CopyRegion(field, part, indexing);
  }
}
