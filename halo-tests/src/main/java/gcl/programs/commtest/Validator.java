package gcl.programs.commtest;

import static gcl.geometry.Axis.X;

import gcl.geometry.Box;
import gcl.launch.output.ProgressLine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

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
          values.before(tracer, j, k, row);
        });
    step.run();
    double[] expected = new double[tracers.allocated().size(X)];
    tracers.read(
        (tracer, j, k, found) -> {
          showProgress(activity, setup.tracers() + tracer, j);
          values.after(tracer, j, k, expected);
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
}
