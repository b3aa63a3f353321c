package gcl.programs.commtest;

import static gcl.geometry.Axis.Y;

import gcl.geometry.Box;
import gcl.programs.Precision;
import gcl.programs.commtest.Globe.Column;
import java.util.SplittableRandom;

/**
 * What each cell of one subdomain holds before and after a checked exchange. It follows from the
 * cell's position alone, so checking needs no second copy of the fields and none of the library's
 * plan.
 */
final class ExpectedValues {
  /** The largest prime below 2^24. A float holds every whole number up to it. */
  private static final long EXACT_IN_FLOAT = 16_777_213;

  /** Added to the cells' numbers from one round to the next; no multiple of that prime. */
  private static final long PER_ROUND = 1_000_000_000_000L;

  /** Seeds this far apart give successive numbers of one SplitMix64 sequence. */
  private static final long SPLITMIX_STEP = 0x9e3779b97f4a7c15L;

  private final Domain domain;
  private final Box owned;
  private final int tile;
  private final int rank;
  private final int round;
  private final boolean random;
  private final boolean single;

  /** Describes one round's data. Each round has other values, so a stale ghost is a wrong one. */
  ExpectedValues(CommTestSetup setup, Subdomain subdomain, int round) {
    this.domain = setup.domain();
    this.owned = subdomain.owned();
    this.tile = subdomain.tile();
    this.rank = subdomain.rank();
    this.round = round;
    this.random = setup.random();
    this.single = setup.precision() == Precision.SINGLE;
  }

  /** Fills in a row as it is before the exchange. */
  void fillAsBefore(int tracer, int j, int k, double[] row) {
    int first = owned.x0() - domain.nblines();
    long here = domain.number(tracer, tile, first, j, k);
    for (int n = 0; n < row.length; n++) {
      row[n] = owned.contains(first + n, j, k) ? value(here + n) : untouched(here + n);
    }
  }

  /** Fills in a row as it is afterwards. A fold also sets some cells of the last row. */
  void fillAsAfter(int tracer, int j, int k, double[] row) {
    fillAsBefore(tracer, j, k, row);
    int lines = domain.exchanged();
    if (j < owned.y0() - lines || j >= owned.y1() + lines) {
      return;
    }
    boolean keepsOwned = j >= owned.y0() && j < Math.min(owned.y1(), domain.cells(Y) - 1);
    for (int i = owned.x0() - lines; i < owned.x1() + lines; i++) {
      if (!keepsOwned || i < owned.x0() || i >= owned.x1()) {
        int n = i - owned.x0() + domain.nblines();
        domain
            .original(new Column(tile, i, j))
            .ifPresent(
                from -> row[n] = value(domain.number(tracer, from.tile(), from.i(), from.j(), k)));
      }
    }
  }

  /** Returns an owned cell's value, which is not negative and is exact in the fields' type. */
  private double value(long number) {
    long key = number + round * PER_ROUND;
    if (random) {
      long bits = new SplittableRandom(key * SPLITMIX_STEP).nextLong();
      return single ? (double) (bits >>> 40) * 0x1p-24 : (double) (bits >>> 11) * 0x1p-53;
    }
    return (double) (single ? key % EXACT_IN_FLOAT : key);
  }

  /** Is negative and differs between ranks, so that copying a ghost that has no owner shows. */
  private double untouched(long number) {
    return (double) (-1 - (number + 7919L * rank) % EXACT_IN_FLOAT);
  }
}
