package gcl.internal.plan;

/** Scattered cells of a field of one axis. A box's indices in x are positions in this list. */
public final class IndexList implements Indexing {
  private final int[] indices;
  private final int greatest;

  /** Takes over an array, which nothing changes any more: unchecked kernels rely on its range. */
  IndexList(int[] indices) {
    int most = 0;
    for (int index : indices) {
      if (index < 0) {
        throw new IndexOutOfBoundsException("a list holds the index " + index);
      }
      most = Math.max(most, index);
    }
    this.indices = indices;
    this.greatest = most;
  }

  /** Returns the indices, not to be changed. */
  public int[] indices() {
    return indices;
  }

  /** Returns the greatest index. None is below 0. */
  public int greatest() {
    return greatest;
  }
}
