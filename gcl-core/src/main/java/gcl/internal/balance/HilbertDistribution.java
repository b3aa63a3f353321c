package gcl.internal.balance;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.topology.BlockDistribution;
import gcl.internal.topology.BlockDistribution.TilePart;
import gcl.internal.topology.TileCuts;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Deals blocks by their weights. Those that need a rank are lined up along a Hilbert curve, tile
 * after tile, and each rank gets a run of them.
 */
public final class HilbertDistribution implements BlockDistribution {
  private static final int MOST_BLOCKS_OF_A_RANK = 64;

  /** The busiest rank's weight over the mean, beyond which smaller blocks are worth their cost. */
  private static final double GOOD_BALANCE = 1.04;

  /** What a block costs at each step besides its cells, counted in cells. */
  private static final int OVERHEAD_OF_A_BLOCK = 256;

  private static final int CURVE_BITS = 20;

  private final List<Decomposition> tiles;
  private final List<TilePart> curve;

  /** For each tile and each of its parts, the place on the curve, or -1. */
  private final int[][] places;

  /** Where each rank's run begins, and then the length of the curve. */
  private final int[] runs;

  private final double imbalance;
  private final int checksum;

  private HilbertDistribution(List<Decomposition> tiles, Load load, int ranks) {
    this.tiles = tiles;
    curve = IntStream.range(0, tiles.size()).boxed().flatMap(n -> alongCurve(n, load)).toList();
    places = tiles.stream().map(tile -> new int[tile.processGrid().ranks()]).toArray(int[][]::new);
    Stream.of(places).forEach(ofTile -> Arrays.fill(ofTile, -1));
    double[] before = new double[curve.size() + 1];
    for (int place = 0; place < curve.size(); place++) {
      TilePart block = curve.get(place);
      places[block.tile()][block.part()] = place;
      before[place + 1] = before[place] + load.weight(block.tile(), cells(block));
    }
    runs = ChainPartition.cuts(curve.size(), ranks, (begin, end) -> before[end] - before[begin]);
    double busiest =
        IntStream.range(0, ranks)
            .mapToDouble(rank -> before[runs[rank + 1]] - before[runs[rank]])
            .max()
            .orElseThrow();
    imbalance = busiest * ranks / load.total();
    checksum = 31 * Arrays.deepHashCode(places) + Arrays.hashCode(runs);
  }

  /**
   * Tries ever smaller blocks. Of the cuts that balance the ranks well, it takes that with the
   * fewest cells and ghosts.
   */
  public static HilbertDistribution of(TileCuts cuts, Load load, int ranks) {
    var best = new HilbertDistribution(cuts.into(ranks), load, ranks);
    for (int perRank = 2;
        perRank <= MOST_BLOCKS_OF_A_RANK && cuts.counts().contains(0);
        perRank += (perRank + 1) / 3) {
      var next = new HilbertDistribution(cuts.into((double) perRank * ranks), load, ranks);
      if (best.imbalance > GOOD_BALANCE
          ? next.imbalance < best.imbalance - 0.01 || next.imbalance <= GOOD_BALANCE
          : next.imbalance <= GOOD_BALANCE && next.cost(cuts.halo()) < best.cost(cuts.halo())) {
        best = next;
      }
    }
    return best;
  }

  @Override
  public List<Decomposition> tiles() {
    return tiles;
  }

  @Override
  public List<TilePart> partsOf(int rank) {
    return curve.subList(runs[rank], runs[rank + 1]);
  }

  @Override
  public Optional<Owner> ownerOf(TilePart block) {
    int place = places[block.tile()][block.part()];
    if (place < 0) {
      return Optional.empty();
    }
    int found = Arrays.binarySearch(runs, place); // only runs at the curve's end can be empty
    int rank = found >= 0 ? found : -found - 2;
    return Optional.of(new Owner(rank, place - runs[rank]));
  }

  @Override
  public boolean hasGaps() {
    return curve.size() < Stream.of(places).mapToLong(ofTile -> ofTile.length).sum();
  }

  @Override
  public String toString() {
    return "%d blocks dealt by weight (#%08x)".formatted(curve.size(), checksum);
  }

  private Stream<TilePart> alongCurve(int tile, Load load) {
    record Placed(TilePart block, long place) {}
    Decomposition cut = tiles.get(tile);
    List<Axis> axes = cut.axes().stream().filter(axis -> cut.split(axis).parts() > 1).toList();
    long side = axes.stream().mapToInt(cut.domain()::size).max().orElse(1);
    ToLongFunction<Box> place =
        cells ->
            HilbertCurve.place(
                axes.stream()
                    .mapToLong(axis -> (long) cells.begin(axis) + cells.end(axis))
                    .mapToInt(twice -> (int) ((twice << (CURVE_BITS - 1)) / side))
                    .toArray(),
                CURVE_BITS);
    return IntStream.range(0, cut.processGrid().ranks())
        .mapToObj(part -> new TilePart(tile, part))
        .filter(block -> load.needsRank(tile, cells(block)))
        .map(block -> new Placed(block, place.applyAsLong(cells(block))))
        .sorted(Comparator.comparingLong(Placed::place))
        .map(Placed::block);
  }

  private double cost(Halo halo) {
    return curve.stream()
        .mapToDouble(block -> (double) cells(block).grow(halo).cells() + OVERHEAD_OF_A_BLOCK)
        .sum();
  }

  private Box cells(TilePart block) {
    return tiles.get(block.tile()).cellsOf(block.part());
  }
}
