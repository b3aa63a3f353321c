package gcl.stencil;

import gcl.World;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import java.util.function.Consumer;

/** Runs a test on threads. */
final class Ranks {
  private Ranks() {}

  static void onGrid(int ranks, GridSpec spec, Consumer<Grid> test) {
    World.run(
        ranks,
        comm -> {
          try (Grid grid = spec.open(comm)) {
            test.accept(grid);
          }
        });
  }
}
