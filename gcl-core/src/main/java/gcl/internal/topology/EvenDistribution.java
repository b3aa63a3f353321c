package gcl.internal.topology;

import gcl.geometry.Decomposition;
import gcl.geometry.ProcessGrid;
import gcl.internal.topology.BlockDistribution.TilePart;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Deals blocks whose cells all weigh the same. They are numbered tile after tile, and each rank
 * gets a run of them with about as many cells. No answer costs more in a larger job.
 */
public final class EvenDistribution implements BlockDistribution {
  /** With more blocks for each rank, the longer halos cost more than the better balance gains. */
  private static final int MOST_BLOCKS_TRIED = 8;

  private final List<Decomposition> tiles;
  private final int ranks;

  // For each tile, and for one after the last.
  private final long[] blocksBefore;
  private final double[] cellsBefore;

  private EvenDistribution(List<Decomposition> tiles, int ranks) {
    this.tiles = tiles;
    this.ranks = ranks;
    blocksBefore = new long[tiles.size() + 1];
    cellsBefore = new double[tiles.size() + 1];
    for (int tile = 0; tile < tiles.size(); tile++) {
      blocksBefore[tile + 1] = blocksBefore[tile] + tiles.get(tile).processGrid().ranks();
      cellsBefore[tile + 1] = cellsBefore[tile] + (double) tiles.get(tile).domain().cells();
    }
  }

  /** Takes the cut with which the busiest rank has the fewest cells and ghosts. */
  public static EvenDistribution of(TileCuts cuts, int ranks) {
    return IntStream.rangeClosed(1, MOST_BLOCKS_TRIED)
        .mapToObj(perRank -> new EvenDistribution(cuts.into((double) perRank * ranks), ranks))
        .min(Comparator.comparingDouble(distribution -> distribution.load(cuts)))
        .orElseThrow();
  }

  @Override
  public List<Decomposition> tiles() {
    return tiles;
  }

  @Override
  public List<TilePart> partsOf(int rank) {
    return LongStream.range(first(rank), first(rank + 1)).mapToObj(this::part).toList();
  }

  @Override
  public Optional<Owner> ownerOf(TilePart block) {
    int rank = rankOf(block);
    return Optional.of(
        new Owner(rank, (int) (blocksBefore[block.tile()] + block.part() - first(rank))));
  }

  @Override
  public boolean hasGaps() {
    return false;
  }

  @Override
  public String toString() {
    return "blocks dealt evenly";
  }

  /** Returns the rank in whose share of all cells the middle of a block lies. */
  private int rankOf(TilePart block) {
    int tile = block.tile();
    double share = (block.part() + 0.5) / tiles.get(tile).processGrid().ranks();
    double before = cellsBefore[tile] + share * (cellsBefore[tile + 1] - cellsBefore[tile]);
    return Math.min(ranks - 1, (int) (before * ranks / cellsBefore[tiles.size()]));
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
  private double load(TileCuts cuts) {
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
              most, Math.max(1, blocks) * cuts.padded(tile.domain(), cut.x(), cut.y(), cut.z()));
    }
    return most;
  }
}
