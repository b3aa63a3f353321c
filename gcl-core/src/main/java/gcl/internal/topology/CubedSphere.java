package gcl.internal.topology;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** The six tiles of the cubed sphere, joined as FV3, FMS and GHEX join them. */
public final class CubedSphere {
  public static final int TILES = 6;

  private CubedSphere() {}

  /**
   * Returns the twelve edges, each from the tile whose eastern or northern side it is.
   *
   * @param tile the cells of each, which are as many in x as in y
   */
  public static List<Interface> interfaces(Box tile, List<Axis> axes) {
    int last = tile.x1() + 1;
    List<Integer> east = List.of(last, 1, last, last);
    List<Integer> north = List.of(1, last, last, last);
    List<Interface> edges = new ArrayList<>();
    for (int n = 0; n < TILES; n++) {
      boolean isEven = n % 2 == 0;
      edges.add(
          isEven
              ? edge(tile, axes, n, east, n + 1, List.of(1, 1, 1, last), List.of(1, 2))
              : edge(tile, axes, n, east, n + 2, List.of(last, 1, 1, 1), List.of(2, -1)));
      edges.add(
          isEven
              ? edge(tile, axes, n, north, n + 2, List.of(1, last, 1, 1), List.of(-2, 1))
              : edge(tile, axes, n, north, n + 1, List.of(1, 1, last, 1), List.of(1, 2)));
    }
    return edges;
  }

  private static Interface edge(
      Box cells,
      List<Axis> axes,
      int tile,
      List<Integer> range,
      int donor,
      List<Integer> donorRange,
      List<Integer> transform) {
    boolean hasLevels = axes.contains(Axis.Z);
    UnaryOperator<List<Integer>> ofAllLevels =
        flat ->
            hasLevels
                ? List.of(flat.get(0), flat.get(1), 1, flat.get(2), flat.get(3), cells.z1() + 1)
                : flat;
    return Interface.fromCgns(
            Collections.nCopies(TILES, cells),
            axes,
            tile,
            ofAllLevels.apply(range),
            donor % TILES,
            ofAllLevels.apply(donorRange),
            hasLevels ? List.of(transform.get(0), transform.get(1), 3) : transform)
        .named("the seam from tile %d to tile %d".formatted(tile, donor % TILES));
  }
}
