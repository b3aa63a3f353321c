package gcl.internal.balance;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import gcl.geometry.Box;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The parts of balancing, against exhaustive answers. */
class BalanceTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theCurveVisitsEveryPointByStepsToNeighbours(int axes) {
    int bits = 3;
    int[][] byPlace = new int[1 << (axes * bits)][];
    for (int number = 0; number < byPlace.length; number++) {
      int all = number;
      int[] point = IntStream.range(0, axes).map(axis -> (all >> (axis * bits)) & 7).toArray();
      byPlace[(int) HilbertCurve.place(point, bits)] = point;
    }
    assertThat(Arrays.asList(byPlace)).doesNotContainNull();
    for (int place = 1; place < byPlace.length; place++) {
      int[] from = byPlace[place - 1];
      int[] to = byPlace[place];
      assertThat(IntStream.range(0, axes).map(axis -> Math.abs(from[axis] - to[axis])).sum())
          .isOne();
    }
  }

  @Test
  void noCutOfAChainHasALighterHeaviestRun() {
    var random = new Random(1);
    for (int n = 0; n < 500; n++) {
      int[] weights = random.ints(random.nextInt(1, 11), 0, 6).map(w -> w * w).toArray();
      int runs = random.nextInt(1, 6);
      ChainPartition.Weight weight = (begin, end) -> Arrays.stream(weights, begin, end).sum();
      int[] cuts = ChainPartition.cuts(weights.length, runs, weight);
      assertThat(cuts).hasSize(runs + 1).isSorted().startsWith(0).endsWith(weights.length);
      assertThat(IntStream.of(cuts).distinct()).hasSize(1 + Math.min(runs, weights.length));
      assertThat(IntStream.range(0, runs).mapToDouble(r -> weight.of(cuts[r], cuts[r + 1])).max())
          .hasValue(lightest(weight, weights.length, runs));
    }
  }

  @Test
  void aHistogramSumsWholeBinsExactlyAndSharesOutTheOthers() {
    Box domain = Box.of(23, 7, 5);
    var bins = Binning.of(domain, List.of(X, Y), 20);
    assertThat(bins.size()).isEqualTo(Box.of(4, 4, 5));
    double[] sums = bins.zeros();
    bins.add(sums, new Box(20, 23, 0, 4, 1, 5), Box::cells);
    bins.add(sums, new Box(0, 5, 6, 7, 0, 1), Box::cells);
    var histogram = new Histogram(bins, sums);
    assertThat(histogram.total()).isEqualTo(53);
    assertThat(histogram.sum(new Box(4, 23, 0, 7, 0, 5))).isEqualTo(49);
    assertThat(histogram.sum(new Box(22, 23, 0, 2, 0, 5))).isCloseTo(8, within(1e-12));
    assertThat(histogram.isPositiveNear(new Box(7, 8, 4, 5, 4, 5))).isTrue();
    assertThat(histogram.isPositiveNear(new Box(8, 20, 0, 7, 0, 5))).isFalse();
  }

  private static double lightest(ChainPartition.Weight weight, int items, int runs) {
    return runs == 1
        ? weight.of(0, items)
        : IntStream.rangeClosed(0, items)
            .mapToDouble(cut -> Math.max(lightest(weight, cut, runs - 1), weight.of(cut, items)))
            .min()
            .orElseThrow();
  }
}
