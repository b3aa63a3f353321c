package gcl.geometry;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * How the cells along one axis are dealt to the ranks along it, in consecutive parts, of which some
 * may be empty. Part {@code n} is that of the ranks whose {@linkplain ProcessGrid#coordinate
 * coordinate} is {@code n}.
 */
public final class Split {
  static final int MOST_CELLS = 1 << 30;

  /** Part {@code n} runs from {@code cuts[n]} up to {@code cuts[n + 1]}. */
  private final int[] cuts;

  private Split(int[] cuts) {
    this.cuts = cuts;
  }

  /**
   * Returns parts that differ by one cell at most. The larger ones are in the middle, since the
   * ranks at the ends also have a boundary to compute.
   */
  public static Split even(int cells, int parts) {
    requireCells(cells);
    if (parts < 1 || parts > ProcessGrid.MOST_RANKS) {
      throw new IllegalArgumentException(
          "an axis cannot have %d parts; give 1 to %d".formatted(parts, ProcessGrid.MOST_RANKS));
    }
    int larger = cells % parts;
    int firstLarger = (parts - larger) / 2;
    int[] cuts = new int[parts + 1];
    Arrays.setAll(cuts, n -> n * (cells / parts) + Math.clamp((long) n - firstLarger, 0, larger));
    return new Split(cuts);
  }

  /** Returns parts of these sizes, of which some may be 0. */
  public static Split of(int... sizes) {
    if (IntStream.of(sizes).anyMatch(size -> size < 0)) {
      throw new IllegalArgumentException(
          "the split " + Arrays.toString(sizes) + " has a negative part; give 0 or more cells");
    }
    requireCells(IntStream.of(sizes).asLongStream().sum());
    int[] cuts = new int[sizes.length + 1];
    for (int n = 0; n < sizes.length; n++) {
      cuts[n + 1] = cuts[n] + sizes[n];
    }
    return new Split(cuts);
  }

  /** Returns the number of cells along the axis. */
  public int cells() {
    return cuts[parts()];
  }

  /** Returns the number of ranks along the axis. */
  public int parts() {
    return cuts.length - 1;
  }

  /** Returns a part's first index. */
  public int begin(int part) {
    return cuts[part];
  }

  /** Returns the index after a part's last. */
  public int end(int part) {
    return cuts[part + 1];
  }

  /** Returns the part that holds an index, which is from 0 up to {@link #cells}. */
  public int partOf(int index) {
    Objects.checkIndex(index, cells());
    int low = 0;
    int high = parts() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (end(middle) <= index) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Returns the split of one more index, which goes to the part that holds the last. */
  Split extended() {
    int cells = cells();
    return new Split(IntStream.of(cuts).map(cut -> cut == cells ? cut + 1 : cut).toArray());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Split split && Arrays.equals(cuts, split.cuts);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(cuts);
  }

  /** Returns the sizes of the parts, such as {@code [5, 6, 5]}. */
  @Override
  public String toString() {
    return Arrays.toString(IntStream.range(0, parts()).map(n -> end(n) - begin(n)).toArray());
  }

  private static void requireCells(long cells) {
    if (cells < 1 || cells > MOST_CELLS) {
      throw new IllegalArgumentException(
          "an axis cannot have %d cells; give 1 to %d".formatted(cells, MOST_CELLS));
    }
  }
}
