package gcl.geometry;

import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Where a field has its values, given the cells of its grid.
 *
 * @param staggered the axes along which they lie between the cells, in order
 * @param levels the field's own number of cells in z, if it has one
 */
public record Points(Set<Axis> staggered, OptionalInt levels) {
  /** One point in each cell of the grid. */
  public static final Points CENTRES = new Points(Set.of(), OptionalInt.empty());

  /** Keeps a sorted copy of the axes. */
  public Points {
    staggered = Collections.unmodifiableSet(new TreeSet<>(staggered));
  }

  /**
   * Returns who owns these points, given who owns the grid's cells. A field's own levels are split
   * evenly over the ranks that have cells along z, unless there are as many as the grid has.
   */
  public Decomposition on(Decomposition cells) {
    if (levels.isEmpty() || levels.getAsInt() == cells.split(Axis.Z).cells()) {
      return cells.staggered(staggered);
    }
    Split alongZ = evenly(levels.getAsInt(), cells.split(Axis.Z));
    return cells
        .withSplits(List.of(cells.split(Axis.X), cells.split(Axis.Y), alongZ))
        .staggered(staggered);
  }

  private static Split evenly(int count, Split like) {
    int[] busy =
        IntStream.range(0, like.parts()).filter(n -> like.end(n) > like.begin(n)).toArray();
    Split even = Split.even(count, busy.length);
    int[] sizes = new int[like.parts()];
    for (int n = 0; n < busy.length; n++) {
      sizes[busy[n]] = even.end(n) - even.begin(n);
    }
    return Split.of(sizes);
  }

  /** Returns a text to follow a field's axes, which is empty for {@link #CENTRES}. */
  @Override
  public String toString() {
    return (staggered.isEmpty() ? "" : ", staggered in " + staggered)
        + (levels.isEmpty() ? "" : ", on " + levels.getAsInt() + " levels");
  }
}
