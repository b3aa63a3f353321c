package gcl.internal.balance;

import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Cuts a chain of items into consecutive runs, so that the heaviest is as light as can be. */
final class ChainPartition {
  private static final int BISECTIONS = 40;

  /** The weight of a run, which is no less than that of any run within it. */
  interface Weight {
    double of(int begin, int end);
  }

  private final int items;
  private final Weight weight;

  private ChainPartition(int items, Weight weight) {
    this.items = items;
    this.weight = weight;
  }

  /**
   * Returns where each run begins, and then the number of items. No run is empty, unless there are
   * fewer items than runs.
   */
  static int[] cuts(int items, int runs, Weight weight) {
    var chain = new ChainPartition(items, weight);
    return items <= runs
        ? IntStream.rangeClosed(0, runs).map(run -> Math.min(run, items)).toArray()
        : chain.evenCuts(runs, chain.leastLimit(runs));
  }

  private double leastLimit(int runs) {
    double low = 0;
    double high = weight.of(0, items);
    for (int n = 0; n < BISECTIONS; n++) {
      double limit = (low + high) / 2;
      int end = 0;
      for (int run = 0; run < runs && end < items; run++) {
        end = furthestEnd(end, limit);
      }
      if (end == items) {
        high = limit;
      } else {
        low = limit;
      }
    }
    return high;
  }

  /** Were each run filled up to the limit, the last ones would be left with nothing. */
  private int[] evenCuts(int runs, double limit) {
    int[] earliest = new int[runs + 1];
    earliest[runs] = items;
    for (int run = runs - 1; run > 0; run--) {
      int end = earliest[run + 1];
      earliest[run] = first(0, end, begin -> weight.of(begin, end) <= limit);
    }
    int[] cuts = new int[runs + 1];
    for (int run = 1; run < runs; run++) {
      int begin = cuts[run - 1];
      int fair = furthestEnd(begin, Math.min(limit, weight.of(begin, items) / (runs - run + 1)));
      cuts[run] = Math.clamp(Math.max(fair, earliest[run]), begin + 1, items - (runs - run));
    }
    cuts[runs] = items;
    return cuts;
  }

  private int furthestEnd(int begin, double limit) {
    return first(begin + 1, items + 1, end -> weight.of(begin, end) > limit) - 1;
  }

  /** Returns the first number from which on a test holds, or else {@code high}. */
  private static int first(int low, int high, IntPredicate test) {
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
