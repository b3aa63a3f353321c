package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.comm.Codec;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.launch.output.ProgressLine;
import gcl.programs.Precision;
import gcl.programs.commtest.TracerExchange.Scheme;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/** Runs exchanges on known data, and compares every cell of one rank with what it should hold. */
final class Validator {
  static final int CELLS_NAMED = 8;

  private final CommTestSetup setup;
  private final int rank;
  private final Tracers tracers;
  private final ProgressLine progress;
  private final List<String> first = new ArrayList<>();
  private final BitSet columns = new BitSet();
  private long count;
  private int round;

  Validator(CommTestSetup setup, int rank, Tracers tracers, ProgressLine progress) {
    this.setup = setup;
    this.rank = rank;
    this.tracers = tracers;
    this.progress = progress;
  }

  /** Checks one step on fresh data. This is collective, as the step is. */
  void check(Scheme scheme, Runnable step) {
    var values = new ExpectedValues(setup, rank, round++);
    String activity = "checking " + scheme;
    tracers.write(
        (tracer, j, k, row) -> {
          showProgress(activity, tracer, j);
          values.fill(tracer, j, k, row, /* lines= */ 0);
        });
    step.run();
    double[] expected = new double[tracers.allocated().size(X)];
    tracers.read(
        (tracer, j, k, found) -> {
          showProgress(activity, setup.tracers() + tracer, j);
          values.fill(tracer, j, k, expected, setup.domain().exchanged());
          if (!Arrays.equals(expected, found)) {
            note(scheme, tracer, j, k, expected, found);
          }
        });
  }

  WrongCells findings() {
    return new WrongCells(count, List.copyOf(first), columns);
  }

  private void showProgress(String activity, int done, int j) {
    if (j == tracers.allocated().y0()) {
      progress.show(activity, done, 2L * setup.tracers());
    }
  }

  private void note(Scheme scheme, int tracer, int j, int k, double[] expected, double[] found) {
    Box box = tracers.allocated();
    for (int n = 0; n < found.length; n++) {
      if (Double.compare(expected[n], found[n]) == 0) {
        continue;
      }
      count++;
      columns.set((int) Math.min((long) (j - box.y0()) * found.length + n, Integer.MAX_VALUE - 1));
      if (first.size() < CELLS_NAMED) {
        first.add(
            "%s: rank %d, tracer %d, %s: expected %s, found %s"
                .formatted(
                    scheme,
                    rank,
                    tracer,
                    cell(box.x0() + n, j, k),
                    text(expected[n]),
                    text(found[n])));
      }
    }
  }

  private String cell(int i, int j, int k) {
    String kind = setup.decomposition().owned(rank).contains(i, j, k) ? "owned cell" : "ghost";
    return "%s (%d, %d, %d)"
        .formatted(kind, setup.domain().position(i), setup.domain().position(j), k + 1);
  }

  private static String text(double value) {
    boolean whole = value == Math.rint(value) && Math.abs(value) < 0x1p53;
    return whole ? Long.toString((long) value) : Double.toString(value);
  }

  /**
   * What each cell of one rank holds before and after a checked exchange. It follows from the
   * cell's position alone, so checking needs no second copy of the fields and none of the library's
   * plan.
   */
  private static final class ExpectedValues {
    /** The largest prime below 2^24. A float holds every whole number up to it. */
    private static final long EXACT_IN_FLOAT = 16_777_213;

    /** Added to the cells' numbers from one round to the next; no multiple of that prime. */
    private static final long PER_ROUND = 1_000_000_000_000L;

    /** Seeds this far apart give successive numbers of one SplitMix64 sequence. */
    private static final long SPLITMIX_STEP = 0x9e3779b97f4a7c15L;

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

    /** Fills in a row as it is once {@code lines} ghost lines have arrived. */
    void fill(int tracer, int j, int k, double[] row, int lines) {
      int first = owned.x0() - domain.nblines();
      long here = domain.number(tracer, first, j, k);
      int sourceJ = source(Y, j, lines);
      if (sourceJ == NO_OWNER) {
        for (int n = 0; n < row.length; n++) {
          row[n] = untouched(here + n);
        }
        return;
      }
      long there = domain.number(tracer, 0, sourceJ, k);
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

  /**
   * The wrong cells of one rank.
   *
   * @param count over all checked steps
   * @param first the first few, described for the report
   * @param columns which (i, j) have one, at any level of any tracer: x fastest, ghosts included
   */
  record WrongCells(long count, List<String> first, BitSet columns) {
    static final Codec<WrongCells> CODEC = Codec.of(WrongCells::write, WrongCells::read);

    boolean validated() {
      return count == 0;
    }

    private void write(DataOutput out) throws IOException {
      out.writeLong(count);
      Codec.STRING.write(String.join("\n", first), out);
      Codec.LONGS.write(columns.toLongArray(), out);
    }

    private static WrongCells read(DataInput in) throws IOException {
      return new WrongCells(
          in.readLong(),
          Codec.STRING.read(in).lines().toList(),
          BitSet.valueOf(Codec.LONGS.read(in)));
    }
  }
}
