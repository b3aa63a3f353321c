package gcl.internal.topology;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The ways to cut tiles into blocks of about one size.
 *
 * @param counts the blocks along each axis of every tile, or 0 to have that chosen
 * @param edges how a single tile's own edges are joined
 */
public record TileCuts(List<Box> tiles, List<Integer> counts, Halo halo, Edges edges) {
  private static final int MOST_BLOCKS_OF_A_TILE = 1 << 24;

  /** Cuts the tiles into about so many blocks in all, unless the counts ask for others. */
  public List<Decomposition> into(double blocks) {
    double all = tiles.stream().mapToDouble(Box::cells).sum();
    Map<Box, Decomposition> cuts = new HashMap<>();
    for (Box tile : tiles) {
      long most = (long) (blocks * (double) tile.cells() / all + 1e-6);
      cuts.computeIfAbsent(tile, _ -> cut(tile, Math.clamp(most, 1, MOST_BLOCKS_OF_A_TILE)));
    }
    return tiles.stream().map(cuts::get).toList();
  }

  /** Returns the cells and ghosts of a tile's largest block. */
  double padded(Box tile, int x, int y, int z) {
    return (double) (Math.ceilDiv(tile.x1(), x) + halo.xMinus() + halo.xPlus())
        * (Math.ceilDiv(tile.y1(), y) + halo.yMinus() + halo.yPlus())
        * (Math.ceilDiv(tile.z1(), z) + halo.zMinus() + halo.zPlus());
  }

  private Decomposition cut(Box tile, int most) {
    int[] given = {1, 1, 1};
    Arrays.setAll(
        given,
        n ->
            n < counts.size()
                ? Math.min(counts.get(n), tile.size(List.of(Axis.values()).get(n)))
                : 1);
    int[] best = {1, 1, 1};
    double least = Double.POSITIVE_INFINITY;
    int room = Math.max(1, most / Math.max(1, given[1]) / Math.max(1, given[0]));
    for (int z : options(given[2], tile.z1(), room)) {
      for (int y : options(given[1], tile.y1(), most / z / Math.max(1, given[0]))) {
        // A cut across x makes short rows, so it is the last choice among equals.
        int x = given[0] > 0 ? given[0] : Math.clamp(most / z / y, 1, tile.x1());
        double size = padded(tile, x, y, z);
        if (size < least || (size == least && x < best[0])) {
          least = size;
          best = new int[] {x, y, z};
        }
      }
    }
    int[] parts = best;
    List<Split> splits =
        Stream.of(Axis.values())
            .limit(counts.size())
            .map(axis -> Split.even(tile.size(axis), parts[axis.index()]))
            .toList();
    return Decomposition.of(splits, edges);
  }

  private static int[] options(int given, int cells, int most) {
    return given > 0
        ? new int[] {given}
        : IntStream.rangeClosed(1, Math.clamp(most, 1, cells)).toArray();
  }
}
