package gcl.internal.topology;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Edges;
import gcl.geometry.Halo;
import gcl.geometry.ProcessGrid;
import gcl.geometry.Split;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Tiles that are cut into blocks, and the rank of each block. The blocks are numbered tile after
 * tile, and each rank gets a run of them with about as many cells. Any rank can ask about any
 * other, at a cost that does not grow with the job.
 */
public final class TileDealing {
  /** With more blocks for each rank, the longer halos cost more than the better balance gains. */
  private static final int MOST_BLOCKS_TRIED = 8;

  /** One of the parts that a tile is cut into. */
  public record TilePart(int tile, int part) {}

  private final List<Decomposition> tiles;
  private final int ranks;

  // For each tile, and for one after the last.
  private final long[] blocksBefore;
  private final double[] cellsBefore;

  private TileDealing(List<Decomposition> tiles, int ranks) {
    this.tiles = tiles;
    this.ranks = ranks;
    blocksBefore = new long[tiles.size() + 1];
    cellsBefore = new double[tiles.size() + 1];
    for (int tile = 0; tile < tiles.size(); tile++) {
      blocksBefore[tile + 1] = blocksBefore[tile] + tiles.get(tile).processGrid().ranks();
      cellsBefore[tile + 1] = cellsBefore[tile] + (double) tiles.get(tile).domain().cells();
    }
  }

  /**
   * Cuts tiles so that the busiest rank has the fewest cells and ghosts.
   *
   * @param counts the blocks along each axis of every tile, or 0 to have that chosen
   */
  public static TileDealing of(List<Box> tiles, List<Integer> counts, Halo halo, int ranks) {
    double all = tiles.stream().mapToDouble(Box::cells).sum();
    return IntStream.rangeClosed(1, MOST_BLOCKS_TRIED)
        .mapToObj(
            perRank -> {
              Map<Box, Decomposition> cuts = new HashMap<>();
              for (Box tile : tiles) {
                long most = (long) ((double) perRank * ranks * (double) tile.cells() / all + 1e-6);
                cuts.computeIfAbsent(
                    tile, _ -> cut(tile, counts, halo, Math.clamp(most, 1, 1 << 24)));
              }
              return new TileDealing(tiles.stream().map(cuts::get).toList(), ranks);
            })
        .min(Comparator.comparingDouble(dealing -> dealing.load(halo)))
        .orElseThrow();
  }

  /** Returns how each tile is cut. */
  public List<Decomposition> tiles() {
    return tiles;
  }

  /** Returns a rank's blocks, by their indices on it. */
  public List<TilePart> partsOf(int rank) {
    return LongStream.range(first(rank), first(rank + 1)).mapToObj(this::part).toList();
  }

  /** Returns the rank in whose share of all cells the middle of a block lies. */
  public int rankOf(TilePart block) {
    int tile = block.tile;
    double share = (block.part + 0.5) / tiles.get(tile).processGrid().ranks();
    double before = cellsBefore[tile] + share * (cellsBefore[tile + 1] - cellsBefore[tile]);
    return Math.min(ranks - 1, (int) (before * ranks / cellsBefore[tiles.size()]));
  }

  /** Returns a block's index on its rank. */
  public int indexOf(TilePart block) {
    return (int) (blocksBefore[block.tile] + block.part - first(rankOf(block)));
  }

  private long first(int rank) {
    long low = 0;
    for (long high = blocksBefore[tiles.size()]; low < high; ) {
      long middle = (low + high) >>> 1;
      if (rankOf(part(middle)) < rank) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private TilePart part(long number) {
    int found = Arrays.binarySearch(blocksBefore, number);
    int tile = found >= 0 ? found : -found - 2;
    return new TilePart(tile, (int) (number - blocksBefore[tile]));
  }

  /** Estimates the cells and ghosts of the busiest rank. */
  private double load(Halo halo) {
    double share = cellsBefore[tiles.size()] / ranks;
    double most = 0;
    for (Decomposition tile : tiles) {
      ProcessGrid cut = tile.processGrid();
      double blocks =
          Math.min(
              Math.ceil(share * cut.ranks() / (double) tile.domain().cells() - 1e-6),
              (double) blocksBefore[tiles.size()]);
      most =
          Math.max(
              most, Math.max(1, blocks) * padded(tile.domain(), halo, cut.x(), cut.y(), cut.z()));
    }
    return most;
  }

  /** Cuts a tile into at most so many blocks, unless the counts ask for more. */
  private static Decomposition cut(Box tile, List<Integer> counts, Halo halo, int most) {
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
        double size = padded(tile, halo, x, y, z);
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
    return Decomposition.of(splits, Edges.OPEN);
  }

  private static int[] options(int given, int cells, int most) {
    return given > 0
        ? new int[] {given}
        : IntStream.rangeClosed(1, Math.clamp(most, 1, cells)).toArray();
  }

  /** Returns the cells and ghosts of a tile's largest block. */
  private static double padded(Box tile, Halo halo, int x, int y, int z) {
    return (double) (Math.ceilDiv(tile.x1(), x) + halo.xMinus() + halo.xPlus())
        * (Math.ceilDiv(tile.y1(), y) + halo.yMinus() + halo.yPlus())
        * (Math.ceilDiv(tile.z1(), z) + halo.zMinus() + halo.zPlus());
  }
}
