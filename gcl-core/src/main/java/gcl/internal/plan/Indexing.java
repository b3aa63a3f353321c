package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import java.util.List;

/** How the box of an {@link CopyRegion} names cells of its field. */
public sealed interface Indexing permits Indexing.Direct, Indexing.Packed, IndexList {
  Indexing DIRECT = new Direct();

  /** The box holds the field's own indices. */
  record Direct() implements Indexing {}

  /**
   * The box is part of a larger one, whose cells lie side by side in a field of one axis.
   *
   * @param axes their order, fastest first
   * @param first the index of the first of them in that field
   */
  record Packed(Box whole, List<Axis> axes, long first) implements Indexing {
    /** Returns the cells from one to the next along an axis. */
    public long stride(Axis axis) {
      long cells = 1;
      for (int n = 0; n < axes.size() && axes.get(n) != axis; n++) {
        cells *= whole.size(axes.get(n));
      }
      return cells;
    }

    /** Returns the index in the field of the first cell of a part. */
    public long start(Box part) {
      long index = first;
      for (Axis axis : axes) {
        index += (part.begin(axis) - whole.begin(axis)) * stride(axis);
      }
      return index;
    }
  }
}
