package gcl.grid;

import gcl.comm.Communicator;
import gcl.comm.Communicator.Likeness;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.internal.balance.Binning;
import gcl.internal.balance.Histogram;
import gcl.internal.balance.Load;
import gcl.internal.plan.Connectivity;
import gcl.internal.runtime.Agreement;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * The mask and the weights by which a grid is shared out. An open grid keeps only their sums, so
 * that it can be rebalanced after their fields have closed.
 *
 * @param active the counts of the mask's cells, once those are summed
 * @param weighed the sums of the weights likewise, which are the mask's if there are no others
 */
record LoadSpec(
    Optional<Mask> mask,
    Optional<Weights> weights,
    Optional<List<Histogram>> active,
    Optional<List<Histogram>> weighed) {
  /** All cells are active, and weigh the same. */
  static final LoadSpec EVEN =
      new LoadSpec(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());

  /**
   * Every rank holds the sums of all bins. A small job has so many for each rank, up to a limit.
   */
  private static final int BINS_FOR_A_RANK = 1 << 15;

  private static final int MOST_BINS = 1 << 18;

  /** A large job goes beyond that limit to have so many for each rank. */
  private static final int FEWEST_BINS_FOR_A_RANK = 128;

  LoadSpec with(Mask other) {
    return new LoadSpec(Optional.of(other), weights, Optional.empty(), Optional.empty());
  }

  LoadSpec with(Weights others) {
    return new LoadSpec(mask, Optional.of(others), active, Optional.empty());
  }

  boolean hasMask() {
    return mask.isPresent() || active.isPresent();
  }

  /** Returns the share of a tile's cells that are active, once those are counted. */
  double activeShare(Box tile) {
    return active.orElseThrow().getFirst().total() / (double) tile.cells();
  }

  /** Returns the weight of some cells, once it is summed. */
  double weight(int tile, Box cells) {
    return weighed.map(tiles -> tiles.get(tile).sum(cells)).orElse((double) cells.cells());
  }

  /** Returns the summed load, unless all cells are active and weigh the same. */
  Optional<Load> load(Connectivity connectivity, List<Axis> axes, Halo halo) {
    return weighed.map(sums -> new Load(sums, active, connectivity, axes, halo));
  }

  /** Sums the mask and the weights, and fails on all ranks unless they agree. Collective. */
  LoadSpec summed(Communicator comm, List<Box> tiles, List<Axis> cutAlong) {
    Agreement.require(
        comm,
        List.of(
            hasMask() ? "a mask" + origin(mask.map(given -> given.values)) : "no mask",
            weights.isPresent() ? "weights" + origin(weights.map(w -> w.values)) : "no weights",
            equals(EVEN) ? "" : "the cells %s, to be cut along %s".formatted(tiles, cutAlong)));
    return summed(
        comm.size(),
        tiles,
        cutAlong,
        (values, bins) -> {
          if (!values.holders().map(comm::compare).map(LoadSpec::isSameRanks).orElse(true)) {
            throw new IllegalArgumentException(
                "the mask or the weights lie on other ranks than the grid; open both grids on one communicator");
          }
          WeightSource.Sums sums = Agreement.fromEach(comm, () -> values.sum(bins));
          Agreement.require(
              comm,
              List.of("a mask or weights with the checksum %016x".formatted(sums.digest())),
              "give all ranks the same function, or a field in which each has its own cells");
          return sums;
        });
  }

  /** Does the same with no job, unless a field gives the values. */
  LoadSpec summed(int ranks, List<Box> tiles, List<Axis> cutAlong) {
    return summed(ranks, tiles, cutAlong, WeightSource::sum);
  }

  private LoadSpec summed(
      int ranks,
      List<Box> tiles,
      List<Axis> cutAlong,
      BiFunction<WeightSource, List<Binning>, WeightSource.Sums> summing) {
    if (mask.isEmpty() && weights.isEmpty()) {
      return this;
    }
    double perCell =
        Math.max(
                Math.min((double) BINS_FOR_A_RANK * ranks, MOST_BINS),
                (double) FEWEST_BINS_FOR_A_RANK * ranks)
            / tiles.stream().mapToDouble(Box::cells).sum();
    List<Binning> bins =
        tiles.stream()
            .map(tile -> Binning.of(tile, cutAlong, Math.round(perCell * (double) tile.cells())))
            .toList();
    Optional<List<Histogram>> counts =
        mask.map(given -> summing.apply(given.values, bins).tiles()).or(() -> active);
    requireSome(counts, "the mask has no active cell; give it at least one");
    Optional<List<Histogram>> sums =
        weights.map(given -> summing.apply(given.values, bins).tiles()).or(() -> counts);
    requireSome(
        sums,
        weights.filter(given -> given.values instanceof WeightSource.Measured).isPresent()
            ? "no rank has measured any time; time some steps before you rebalance"
            : "the weights must add up to a finite number above 0; scale them");
    return new LoadSpec(Optional.empty(), Optional.empty(), counts, sums);
  }

  private static void requireSome(Optional<List<Histogram>> sums, String otherwise) {
    double total = sums.map(all -> all.stream().mapToDouble(Histogram::total).sum()).orElse(1.0);
    if (!(total > 0 && Double.isFinite(total))) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  private static boolean isSameRanks(Likeness likeness) {
    return likeness == Likeness.IDENTICAL || likeness == Likeness.CONGRUENT;
  }

  private static String origin(Optional<WeightSource> values) {
    return switch (values.orElse(null)) {
      case null -> "";
      case WeightSource.OfFunction _ -> " from a function";
      case WeightSource.OfField field -> " from field \"%s\"".formatted(field.field().name());
      case WeightSource.Measured _ -> " from times";
    };
  }
}
