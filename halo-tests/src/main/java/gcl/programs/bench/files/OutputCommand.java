package gcl.programs.bench.files;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.io.NetcdfSpec;
import gcl.io.NetcdfWriter;
import gcl.launch.flags.Flag;
import gcl.memory.ScalarType;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.BiFunction;

/** {@code gcl bench output}. */
public final class OutputCommand extends FileBenchmark {
  private static final Flag STEPS =
      Flag.of("steps", "N", "the solver's steps between two records").withDefault(10);

  /** Creates the command. */
  public OutputCommand() {
    super(
        "bench output",
        "times a solver's wait for its output beside a plain copy of the field",
        new Labels("ms for a record of doubles", "", "plain copy", "outputs", "ms", "copy"),
        STEPS);
  }

  @Override
  void measure(Run run) {
    compare(run, "behind, split in z", Axis.Z, (spec, _) -> spec.writeBehind());
    compare(run, "behind, split in x", Axis.X, (spec, _) -> spec.writeBehind());
    compare(
        run,
        "behind, as floats",
        Axis.Z,
        (spec, u) -> spec.writeBehind().storedAs(ScalarType.FLOAT, u));
    compare(run, "at once, split in z", Axis.Z, (spec, _) -> spec);
  }

  /**
   * Times each append of a solver, with any wait for the record before it. The copy is timed just
   * before, so that no thread of a new record competes with it.
   */
  private static void compare(
      Run run, String row, Axis split, BiFunction<NetcdfSpec, GridField, NetcdfSpec> form) {
    Path path = run.folder().resolve("output.nc");
    try (Grid grid = run.cube(split).open(run.comm())) {
      DoubleField u = grid.doubles("u");
      DoubleField next = grid.doubles("next");
      var random = new SplittableRandom(run.comm().rank());
      u.owned().forEach((i, j, k) -> u.set(i, j, k, random.nextDouble()));
      HaloExchange halo = HaloExchange.plan(u);

      try (NetcdfWriter out = form.apply(NetcdfWriter.to(path).fields(u), u).create()) {
        double[] copyMillis = {0};
        run.compare(
            row,
            () -> {
              for (int step = 0; step < run.arguments().count(STEPS); step++) {
                halo.exchange();
                diffuse(u, next);
                u.swap(next);
              }
              copyMillis[0] = 1e3 * run.seconds(() -> next.segment().copyFrom(u.segment()));
              return 1e3 * run.seconds(() -> out.append((double) out.records()));
            },
            () -> copyMillis[0]);
      }
    }
    run.comm().barrier();
    run.delete(path);
  }

  private static void diffuse(DoubleField u, DoubleField next) {
    Box box = u.owned();
    for (int k = box.z0(); k < box.z1(); k++) {
      for (int j = box.y0(); j < box.y1(); j++) {
        for (int i = box.x0(); i < box.x1(); i++) {
          double around =
              u.get(i - 1, j, k)
                  + u.get(i + 1, j, k)
                  + u.get(i, j - 1, k)
                  + u.get(i, j + 1, k)
                  + u.get(i, j, k - 1)
                  + u.get(i, j, k + 1);
          next.set(i, j, k, 0.4 * u.get(i, j, k) + 0.1 * around);
        }
      }
    }
  }
}
