package gcl.programs.bench.solver;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Box;
import gcl.global.Global;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.programs.Statistics;

/** The solver of {@code examples/Heat3D.java} with a clock, and the twin of {@code heat.c}. */
record Heat(int size, int steps) {
  /**
   * How a run went.
   *
   * @param microseconds the median over the steps of the slowest rank's time
   * @param norm the 2-norm of the last field
   */
  record HeatResult(double microseconds, double norm) {}

  HeatResult run(Communicator comm) {
    try (Grid grid =
        Grid.of(size, size, size).periodic(X, Y, Z).halo(1).ranks(1, 1, 0).open(comm)) {
      DoubleField u = grid.doubles("u");
      DoubleField next = grid.doubles("next");
      start(u);
      HaloExchange halo = HaloExchange.plan(Ghosts.FACES, u);
      double[] times = new double[steps];
      comm.barrier();
      for (int step = 0; step < steps; step++) {
        double begun = comm.time();
        halo.begin();
        relax(u, next, grid.interior());
        halo.end();
        for (Box rim : grid.rim()) {
          relax(u, next, rim);
        }
        times[step] = comm.allReduce(comm.time() - begun, Reduction.MAX);
        u.swap(next);
      }
      return new HeatResult(Statistics.of(times).median() * 1e6, Global.norm2(u));
    }
  }

  /** Rough values, so that one wrong ghost shows in the norm. */
  private static void start(DoubleField u) {
    u.owned().forEach((i, j, k) -> u.set(i, j, k, (i * 7 + j * 13 + k * 29) % 31 - 15));
  }

  private static void relax(DoubleField u, DoubleField next, Box box) {
    for (int k = box.z0(); k < box.z1(); k++) {
      for (int j = box.y0(); j < box.y1(); j++) {
        for (int i = box.x0(); i < box.x1(); i++) {
          double x = u.get(i - 1, j, k) + u.get(i + 1, j, k);
          double y = u.get(i, j - 1, k) + u.get(i, j + 1, k);
          double z = u.get(i, j, k - 1) + u.get(i, j, k + 1);
          next.set(i, j, k, 0.25 * u.get(i, j, k) + 0.125 * (x + y + z));
        }
      }
    }
  }
}
