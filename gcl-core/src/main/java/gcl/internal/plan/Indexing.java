package gcl.internal.plan;

import gcl.geometry.Box;

/** How the box of a {@link CopyRegion} names cells of its field. */
public sealed interface Indexing permits Indexing.Direct, Indexing.Packed, IndexList {
  Indexing DIRECT = new Direct();

  /** The box holds the field's own indices. */
  record Direct() implements Indexing {}

  /**
   * The box is part of a larger one, whose cells lie side by side in a field of one axis. They go
   * up the axes of the region's order.
   *
   * @param first the index of the first of them in that field
   */
  record Packed(Box whole, long first) implements Indexing {}
}
