package gcl.programs.mpi;

import static gcl.geometry.Axis.X;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A solver that knows nothing of profiling. Its two exchanges overlap, and rank 1 is late. */
final class Profiled {
  static final int STEPS = 3;
  static final String AWKWARD_NAME = "q\\\"\tü";

  private Profiled() {}

  public static void main(String[] args) {
    if (args.length == 0) {
      World.run(Profiled::solve);
    } else {
      try (World world = World.join()) {
        solve(world.communicator());
      }
    }
  }

  static void solve(Communicator comm) {
    try (Grid grid = Grid.of(9).periodic(X).halo(1).open(comm)) {
      HaloExchange a = HaloExchange.plan(grid.doubles("u"));
      HaloExchange b = HaloExchange.plan(grid.doubles(AWKWARD_NAME));
      for (int step = 0; step < STEPS; step++) {
        comm.barrier();
        if (comm.rank() == 1) {
          new CompletableFuture<>().completeOnTimeout(0, 150, TimeUnit.MILLISECONDS).join();
        }
        a.begin();
        b.begin();
        a.end();
        b.end();
      }
    }
  }
}
