package gcl.launch;

import static gcl.geometry.Axis.X;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.launch.command.ExitStatus;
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
}
