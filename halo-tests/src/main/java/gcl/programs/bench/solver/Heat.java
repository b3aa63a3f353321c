package gcl.programs.bench.solver;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.programs.Statistics;
import gcl.programs.StepTimer;
import gcl.programs.bench.Checksum;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;

/**
 * One rank's part of the solver of {@code examples/Heat3D.java} with a clock, and the twin of
 * {@code heat.c}. Everything here is collective.
 */
public final class Heat implements AutoCloseable {
  /**
   * How a run went.
   *
   * @param microseconds the slowest rank's time for a step
   * @param checksum that of the last field
   */
  record HeatResult(double microseconds, double checksum) {}

  private final Communicator comm;
  private final int size;
  private final Grid grid;
  private final DoubleField u;
  private final DoubleField next;
  private final HaloExchange halo;
  private final Stencil relax;
  private final Sequence sequence;

  Heat(Communicator comm, int size) {
    this.comm = comm;
    this.size = size;
    grid = Grid.of(size, size, size).periodic(X, Y, Z).halo(1).ranks(1, 1, 0).open(comm);
    u = grid.doubles("u");
    next = grid.doubles("next");
    halo = HaloExchange.plan(Ghosts.FACES, u);
    relax = Stencil.of(body(u, next));
    relax.warmUp();
    sequence = Sequence.of(relax).thenSwap(u, next);
  }

  /** Runs from the start values. Single steps give their median time, and a sequence its mean. */
  HeatResult run(Stepping stepping, int steps) {
    start();
    var timer = new StepTimer(comm);
    double seconds =
        switch (stepping) {
          case LOOPS -> medianSeconds(timer, this::relaxInLoops, steps);
          case STENCIL -> medianSeconds(timer, relax::run, steps);
          case SEQUENCE -> timer.batchSeconds(() -> sequence.repeat(steps), 1) / steps;
        };
    return new HeatResult(seconds * 1e6, checksum());
  }

  @Override
  public void close() {
    grid.close();
  }

  private double medianSeconds(StepTimer timer, Runnable relaxation, int steps) {
    double[] times = new double[steps];
    for (int step = 0; step < steps; step++) {
      times[step] = timer.batchSeconds(relaxation, 1);
      u.swap(next);
    }
    return Statistics.of(times).median();
  }

  /** Rough values, so that one wrong ghost shows in the checksum. */
  private void start() {
    u.owned().forEach((i, j, k) -> u.set(i, j, k, (i * 7 + j * 13 + k * 29) % 31 - 15));
  }

  private double checksum() {
    long[] sum = {0};
    u.owned()
        .forEach(
            (i, j, k) -> sum[0] += Checksum.term(u.get(i, j, k), ((long) k * size + j) * size + i));
    return Checksum.of(comm.allReduce(sum[0], Reduction.SUM));
  }

  /** Returns one step of the heat equation on a star of 7 points. */
  public static Stencil.Body body(DoubleField u, DoubleField next) {
    return (i, j, k) -> {
      double x = u.get(i - 1, j, k) + u.get(i + 1, j, k);
      double y = u.get(i, j - 1, k) + u.get(i, j + 1, k);
      double z = u.get(i, j, k - 1) + u.get(i, j, k + 1);
      next.set(i, j, k, 0.25 * u.get(i, j, k) + 0.125 * (x + y + z));
    };
  }

  private void relaxInLoops() {
    halo.begin();
    relaxBox(u, next, grid.interior());
    halo.end();
    for (Box rim : grid.rim()) {
      relaxBox(u, next, rim);
    }
  }

  private static void relaxBox(DoubleField u, DoubleField next, Box box) {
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
