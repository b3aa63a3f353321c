package gcl.programs.commtest;

import static gcl.geometry.Axis.X;

import gcl.comm.Codec;
import gcl.geometry.Box;
import gcl.launch.output.ProgressLine;
import gcl.programs.commtest.TracerExchange.Scheme;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Runs exchanges on known data, and compares every cell of one rank with what it should hold. */
final class Validator {
  static final int CELLS_NAMED = 8;

  private final CommTestSetup setup;
  private final List<Tracers> subdomains;
  private final ProgressLine progress;

  private final List<String> first = new ArrayList<>();
  private final List<BitSet> columns;
  private long count;
  private int round;

  Validator(CommTestSetup setup, List<Tracers> subdomains, ProgressLine progress) {
    this.setup = setup;
    this.subdomains = subdomains;
    this.progress = progress;
    this.columns = subdomains.stream().map(_ -> new BitSet()).toList();
  }

  /** Checks one step on fresh data. This is collective, as the step is. */
  void check(Scheme scheme, Runnable step) {
    String activity = "checking " + scheme;
    for (Tracers tracers : subdomains) {
      var values = new ExpectedValues(setup, tracers.subdomain(), round);
      tracers.write(
          (tracer, j, k, row) -> {
            showProgress(activity, tracers, tracer, j);
            values.fillAsBefore(tracer, j, k, row);
          });
    }

    step.run();

    for (Tracers tracers : subdomains) {
      var values = new ExpectedValues(setup, tracers.subdomain(), round);
      double[] expected = new double[tracers.allocated().size(X)];
      tracers.read(
          (tracer, j, k, found) -> {
            showProgress(activity, tracers, setup.tracers() + tracer, j);
            values.fillAsAfter(tracer, j, k, expected);
            if (!Arrays.equals(expected, found)) {
              note(scheme, tracers, tracer, j, k, expected, found);
            }
          });
    }
    round++;
  }

  WrongCells findings() {
    return new WrongCells(count, List.copyOf(first), columns);
  }

  private void showProgress(String activity, Tracers tracers, int done, int j) {
    if (j == tracers.allocated().y0()) {
      progress.show(activity, done, 2L * setup.tracers());
    }
  }

  private void note(
      Scheme scheme, Tracers tracers, int tracer, int j, int k, double[] expected, double[] found) {
    Box box = tracers.allocated();
    Subdomain own = tracers.subdomain();
    BitSet marks = columns.get(subdomains.indexOf(tracers));
    for (int n = 0; n < found.length; n++) {
      if (Double.compare(expected[n], found[n]) == 0) {
        continue;
      }
      count++;
      marks.set((int) Math.min((long) (j - box.y0()) * found.length + n, Integer.MAX_VALUE - 1));
      if (first.size() < CELLS_NAMED) {
        first.add(
            "%s: rank %d, tracer %d, %s: expected %s, found %s"
                .formatted(
                    scheme,
                    own.rank(),
                    tracer,
                    cell(own, box.x0() + n, j, k),
                    text(expected[n]),
                    text(found[n])));
      }
    }
  }

  private String cell(Subdomain own, int i, int j, int k) {
    String kind = own.owned().contains(i, j, k) ? "owned cell" : "ghost";
    return "%s (%d, %d, %d)%s"
        .formatted(
            kind,
            setup.domain().position(i),
            setup.domain().position(j),
            k + 1,
            setup.domain().globe().tiles() > 1 ? " of tile " + own.tile() : "");
  }

  private static String text(double value) {
    boolean whole = value == Math.rint(value) && Math.abs(value) < 0x1p53;
    return whole ? Long.toString((long) value) : Double.toString(value);
  }

  /**
   * The wrong cells of one rank.
   *
   * @param count over all checked steps
   * @param first the first few, described for the report
   * @param columns for each subdomain, which (i, j) have one, at any level of any tracer: x
   *     fastest, ghosts included
   */
  record WrongCells(long count, List<String> first, List<BitSet> columns) {
    static final Codec<WrongCells> CODEC = Codec.of(WrongCells::write, WrongCells::read);

    boolean validated() {
      return count == 0;
    }

    private void write(DataOutput out) throws IOException {
      out.writeLong(count);
      Codec.STRING.write(String.join("\n", first), out);
      out.writeInt(columns.size());
      for (BitSet marks : columns) {
        Codec.LONGS.write(marks.toLongArray(), out);
      }
    }

    private static WrongCells read(DataInput in) throws IOException {
      long count = in.readLong();
      List<String> first = Codec.STRING.read(in).lines().toList();
      List<BitSet> columns = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        columns.add(BitSet.valueOf(Codec.LONGS.read(in)));
      }
      return new WrongCells(count, first, columns);
    }
  }
}
