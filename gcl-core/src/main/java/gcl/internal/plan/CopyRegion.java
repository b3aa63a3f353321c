package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.topology.Direction;
import java.util.List;

/**
 * The values at one end of a copy. Whatever the indexing, cutting the box cuts the cells.
 *
 * @param field the field's place in its own rank's exchange
 * @param order the loops over the box, innermost first, one for each axis that the field has
 */
public record CopyRegion(
    int field, Box box, List<Direction> order, Components components, Indexing indexing) {
  private static final List<Direction> ALONG_X = Direction.ascending(List.of(Axis.X));

  /** Describes whole cells, by the field's own indices. */
  public CopyRegion(int field, Box box, List<Direction> order) {
    this(field, box, order, Components.ALL, Indexing.DIRECT);
  }

  /** Returns the cells of a field of one axis at these indices, which nothing changes any more. */
  static CopyRegion listed(int field, int[] indices) {
    Box positions = Box.of(indices.length, 1, 1);
    for (int n = 1; n < indices.length; n++) {
      if (indices[n] != indices[0] + n) {
        return new CopyRegion(field, positions, ALONG_X, Components.ALL, new IndexList(indices));
      }
    }
    return new CopyRegion(field, positions.shift(Axis.X, indices[0]), ALONG_X);
  }

  /** Returns the number of turns of one of the loops. */
  public int count(int loop) {
    return box.size(order.get(loop).axis());
  }

  /** Returns the index of the nth cell, in a field of one axis. */
  public int index(int n) {
    return switch (indexing) {
      case Indexing.Direct _ -> box.x0() + n;
      case Indexing.Packed packed ->
          Math.toIntExact(packed.first() + box.x0() - packed.whole().x0() + n);
      case IndexList list -> list.indices()[box.x0() + n];
    };
  }

  /**
   * Returns the part that one of the loops visits in its turns from {@code begin} up to {@code
   * end}.
   */
  CopyRegion slice(int loop, int begin, int end) {
    Axis axis = order.get(loop).axis();
    int first = order.get(loop).descending() ? box.end(axis) - end : box.begin(axis) + begin;
    return new CopyRegion(
        field, box.with(axis, first, first + end - begin), order, components, indexing);
  }

  public CopyRegion in(int otherField) {
    return new CopyRegion(otherField, box, order, components, indexing);
  }

  public CopyRegion with(Components some) {
    return new CopyRegion(field, box, order, some, indexing);
  }

  CopyRegion inOrder(List<Direction> other) {
    return new CopyRegion(field, box, other, components, indexing);
  }

  /**
   * Returns the same cells side by side in a field of one axis, from the index {@code first} on.
   * Its cells have just these components.
   */
  CopyRegion packedIn(int otherField, long first) {
    return new CopyRegion(otherField, box, order, Components.ALL, new Indexing.Packed(box, first));
  }
}
