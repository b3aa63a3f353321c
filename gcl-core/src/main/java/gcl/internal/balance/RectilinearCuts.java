package gcl.internal.balance;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.geometry.Split;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts a grid by its weights into one box for each rank. Each cut runs through the whole grid.
 *
 * @param fixed the axes whose splits are the user's
 */
public record RectilinearCuts(Load load, Halo halo, Set<Axis> fixed, int ranks) {
  private static final int ROUNDS = 3;

  /** Along a longer axis, cuts are tried only at so many places, or 32 for each part. */
  private static final int FEWEST_PLACES = 1024;

  /**
   * Returns the best of some even decompositions, each as it is and with its cuts moved. One with
   * more parts than ranks can serve if a mask leaves enough of them out.
   */
  public Decomposition best(List<Decomposition> even) {
    List<Decomposition> all =
        even.stream().flatMap(each -> Stream.of(each, withCutsMoved(each))).toList();
    return all.stream()
        .filter(each -> needed(each).length <= ranks)
        .min(Comparator.comparingDouble(this::cost))
        .map(each -> load.hasMask() ? each.keeping(needed(each)) : each)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%d of the %s boxes have active cells in or beside them, but there are %d ranks; use as many ranks, or fewer boxes"
                        .formatted(
                            all.stream().mapToInt(each -> needed(each).length).min().orElseThrow(),
                            even.getFirst().processGrid(),
                            ranks)));
  }

  /** Cuts each axis in turn, as well as the others' cuts allow. This is Nicol's method. */
  private Decomposition withCutsMoved(Decomposition even) {
    Decomposition cells = even;
    List<Axis> free =
        even.axes().stream()
            .filter(axis -> !fixed.contains(axis) && even.split(axis).parts() > 1)
            .toList();
    for (int round = 0; round < ROUNDS; round++) {
      for (Axis axis : free) {
        List<Split> splits = new ArrayList<>(even.axes().stream().map(cells::split).toList());
        splits.set(axis.index(), bestSplit(cells, axis));
        cells = Decomposition.of(splits, even.edges());
      }
    }
    return cells;
  }

  /** A run of places weighs as much as the heaviest of the boxes that it would make. */
  private Split bestSplit(Decomposition cells, Axis axis) {
    int parts = cells.split(axis).parts();
    int length = cells.split(axis).cells();
    int places = (int) Math.min(length, Math.max(FEWEST_PLACES, 32L * parts));
    IntUnaryOperator cellAt = place -> (int) ((long) place * length / places);
    List<Box> strips =
        parts(cells)
            .filter(part -> cells.processGrid().coordinate(part, axis) == 0)
            .mapToObj(cells::cellsOf)
            .toList();
    double[][] before = new double[places + 1][];
    Arrays.setAll(
        before,
        place ->
            strips.stream()
                .mapToDouble(strip -> load.weight(0, strip.with(axis, 0, cellAt.applyAsInt(place))))
                .toArray());
    int[] cuts =
        ChainPartition.cuts(
            places,
            parts,
            (begin, end) -> {
              double heaviest = 0;
              for (int strip = 0; strip < strips.size(); strip++) {
                heaviest = Math.max(heaviest, before[end][strip] - before[begin][strip]);
              }
              return heaviest;
            });
    return Split.of(
        IntStream.range(0, parts)
            .map(part -> cellAt.applyAsInt(cuts[part + 1]) - cellAt.applyAsInt(cuts[part]))
            .toArray());
  }

  /** Returns the busiest rank's weight, with each ghost taken to cost as much as a mean cell. */
  private double cost(Decomposition cells) {
    double mean = load.weight(0, cells.domain()) / cells.domain().cells();
    return parts(cells)
        .mapToObj(cells::cellsOf)
        .filter(box -> !box.isEmpty())
        .mapToDouble(box -> load.weight(0, box) + mean * (box.grow(halo).cells() - box.cells()))
        .max()
        .orElseThrow();
  }

  private int[] needed(Decomposition cells) {
    return parts(cells).filter(part -> load.needsRank(0, cells.cellsOf(part))).toArray();
  }

  private static IntStream parts(Decomposition cells) {
    return IntStream.range(0, cells.processGrid().ranks());
  }
}
