package gcl.launch;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.grid.Mask;
import gcl.launch.command.ExitStatus;
import gcl.sparse.SparseGrid;
import gcl.stencil.Sequence;
import gcl.stencil.Stencil;
import java.util.List;

/**
 * The short runs from which {@code bin/gcl} has Java record its ahead-of-time cache of the classes
 * that they load. A cache is made from one process, so this does all.
 */
final class Training {
  private static final List<String> RUNS =
      List.of(
          "commtest --options=none --nprocx=2 --l2dim --ke=2 --ntracer-perHandler=2",
          "md --options=none -e -x 8 -y 8 -z 8 -i 2 -N 20");

  private Training() {}

  public static void main(String[] args) {
    for (String run : RUNS) {
      ExitStatus status = Main.run(Commands.installed().all(), List.of(run.split(" ", -1)));
      if (status != ExitStatus.SUCCESS) {
        System.exit(status.code());
      }
    }
    World.run(2, Training::relax);
    World.run(2, Training::stream);
  }

  /**
   * Loads what reads and compiles a stencil, the Class-File API among it. The stencil stays scalar:
   * Java may refuse to make a cache from a run that has loaded the Vector API's module late.
   */
  private static void relax(Communicator comm) {
    try (Grid grid = Grid.of(8, 8, 8).periodic(X).halo(1).open(comm)) {
      DoubleField u = grid.doubles("u");
      DoubleField next = grid.doubles("next");
      Stencil relax =
          Stencil.of(
              (i, j, k) -> next.set(i, j, k, 0.5 * (u.get(i - 1, j, k) + u.get(i + 1, j, k))));
      relax.run();
      Sequence.of(relax).thenSwap(u, next).repeat(2);
      Stencil.sum((i, j, k) -> u.get(i, j, k) > 0 ? u.get(i, j, k) : 0).run();
    }
  }

  /** Loads what masks a grid, numbers its active cells and compiles a stencil for those. */
  private static void stream(Communicator comm) {
    GridSpec box = Grid.of(8, 8, 8).periodic(X, Y, Z).halo(1);
    try (SparseGrid pores = SparseGrid.open(comm, box, Mask.of((i, j, k) -> i + j + k > 2))) {
      DoubleField f = pores.field("f").components(2).planar().doubles();
      DoubleField next = pores.field("next").components(2).planar().doubles();
      Stencil pull =
          Stencil.of(
              (i, j, k) -> {
                double[] in = new double[2];
                for (int q = 0; q < 2; q++) {
                  int from = i + 2 * q - 1;
                  in[q] = pores.has(from, j, k) ? f.get(from, j, k, q) : f.get(i, j, k, 1 - q);
                  next.set(i, j, k, q, in[q]);
                }
              });
      Sequence.of(pull).thenSwap(f, next).repeat(2);
    }
  }
}
