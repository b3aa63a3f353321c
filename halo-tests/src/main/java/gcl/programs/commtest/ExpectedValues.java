package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.programs.Precision;

/**
 * What each cell of one rank holds before and after a checked exchange. It follows from the cell's
 * position alone, so checking needs no second copy of the fields and none of the library's plan.
 */
final class ExpectedValues {
  /** The largest prime below 2^24. A float holds every whole number up to it. */
  private static final long EXACT_IN_FLOAT = 16_777_213;

  /** Added to the cells' numbers from one round to the next; no multiple of that prime. */
  private static final long PER_ROUND = 1_000_000_000_000L;

  private static final int NO_OWNER = -1;

  private final Domain domain;
  private final Box owned;
  private final int rank;
  private final int round;
  private final boolean random;
  private final boolean single;

  /** Describes one round's data. Each round has other values, so a stale ghost is a wrong one. */
  ExpectedValues(CommTestSetup setup, int rank, int round) {
    this.domain = setup.domain();
    this.owned = setup.decomposition().owned(rank);
    this.rank = rank;
    this.round = round;
    this.random = setup.random();
    this.single = setup.precision() == Precision.SINGLE;
  }

  /** Returns the number of a cell in the whole field, boundary lines included. */
  static long number(Domain domain, int tracer, int i, int j, int k) {
    long row = j + domain.nblines() + domain.je() * (k + (long) domain.ke() * tracer);
    return i + domain.nblines() + domain.ie() * row;
  }

  void before(int tracer, int j, int k, double[] row) {
    fill(tracer, j, k, row, 0);
  }

  void after(int tracer, int j, int k, double[] row) {
    fill(tracer, j, k, row, domain.exchanged());
  }

  /** Fills in a row as it is once {@code lines} ghost lines have arrived. */
  private void fill(int tracer, int j, int k, double[] row, int lines) {
    int first = owned.x0() - domain.nblines();
    long here = number(domain, tracer, first, j, k);
    int sourceJ = source(Y, j, lines);
    if (sourceJ == NO_OWNER) {
      for (int n = 0; n < row.length; n++) {
        row[n] = untouched(here + n);
      }
      return;
    }
    long there = number(domain, tracer, 0, sourceJ, k);
    for (int n = 0; n < row.length; n++) {
      int sourceI = source(X, first + n, lines);
      row[n] = sourceI == NO_OWNER ? untouched(here + n) : value(there + sourceI);
    }
  }

  /** Returns the owned index whose value belongs at {@code index}, if one does. */
  private int source(Axis axis, int index, int lines) {
    int begin = axis == X ? owned.x0() : owned.y0();
    int end = axis == X ? owned.x1() : owned.y1();
    if (index >= begin && index < end) {
      return index;
    }
    int image = Math.floorMod(index, domain.cells(axis));
    boolean reached = index >= begin - lines && index < end + lines;
    return reached && (image == index || domain.periodic(axis)) ? image : NO_OWNER;
  }

  /** Returns an owned cell's value, which is not negative and is exact in the fields' type. */
  private double value(long number) {
    long key = number + round * PER_ROUND;
    if (random) {
      return single ? (double) (hash(key) >>> 40) * 0x1p-24 : (double) (hash(key) >>> 11) * 0x1p-53;
    }
    return (double) (single ? key % EXACT_IN_FLOAT : key);
  }

  /** Is negative and differs between ranks, so that copying a ghost that has no owner shows. */
  private double untouched(long number) {
    return (double) (-1 - (number + 7919L * rank) % EXACT_IN_FLOAT);
  }

  /** The output function of SplitMix64. */
  private static long hash(long key) {
    long bits = (key + 1) * 0x9e3779b97f4a7c15L;
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }
}
