package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static gcl.stencil.Ranks.onGrid;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A warm step allocates nothing on its rank's thread, but for a collective call that it makes. */
@Tag("long")
class AllocationTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final GridSpec GRID = Grid.of(70, 9, 5).periodic(X, Y, Z).halo(3);

  // The bytes that a collective call may allocate, and those for rounding an exact sum.
  private static final int COLLECTIVE = 512;
  private static final int EXACT_SUM = 4096;

  /** Loading and compiling classes allocates now and then, so one clean batch is enough. */
  private static void assertAllocatesAtMost(long bytesPerStep, Grid grid, Runnable step) {
    long bytes;
    int batch = 0;
    do {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      for (int n = 0; n < 20; n++) {
        step.run();
      }
      bytes = Math.ceilDiv(THREADS.getCurrentThreadAllocatedBytes() - before, 20);
    } while (grid.communicator().any(bytes > bytesPerStep) && ++batch < 200);
    assertThat(bytes).isLessThanOrEqualTo(bytesPerStep);
  }

  private static Stencil.Body smooth(DoubleField u, DoubleField next) {
    double[] dt = {0.1};
    double[] dz = {1, 2, 3, 4, 5};
    return (i, j, k) ->
        next.set(i, j, k, dt[0] * (u.get(i - 1, j, k) + u.get(i, j + 1, k)) / dz[k]);
  }

  @Test
  void runsAndReductionsInVectorCode() {
    onGrid(
        2,
        GRID,
        grid -> {
          DoubleField u = grid.doubles("u");
          DoubleField next = grid.doubles("next");
          Stencil stencil = Stencil.of(smooth(u, next));
          StencilReduction sum = Stencil.sum((i, j, k) -> u.get(i + 1, j, k) * next.get(i, j, k));
          StencilReduction max = Stencil.max(u::get);
          stencil.warmUp();
          sum.warmUp();
          max.warmUp();
          Box interior = grid.interior();
          assertAllocatesAtMost(
              0,
              grid,
              () -> {
                stencil.run();
                stencil.run(interior);
                u.swap(next);
              });
          assertAllocatesAtMost(COLLECTIVE + EXACT_SUM, grid, sum::run);
          assertAllocatesAtMost(COLLECTIVE, grid, max::run);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "threads", "tiled", "deep"})
  void repeats(String path) {
    onGrid(
        2,
        GRID,
        grid -> {
          StencilSpec spec =
              switch (path) {
                case "threads" -> ForcedPaths.threads(2);
                case "tiled" -> ForcedPaths.tiled(1 << 16);
                case "deep" -> ForcedPaths.deep();
                default -> ForcedPaths.vectors(0);
              };
          DoubleField u = grid.doubles("u");
          DoubleField next = grid.doubles("next");
          double[] dt = {0.1};
          Stencil stencil =
              spec.of(
                  (i, j, k) ->
                      next.set(i, j, k, dt[0] * (u.get(i - 1, j, k) + u.get(i, j + 1, k))));
          Sequence sequence = Sequence.of(stencil).thenSwap(u, next);
          assertAllocatesAtMost(
              path.equals("deep") ? COLLECTIVE : 0,
              grid,
              () -> {
                sequence.repeat(41);
                sequence.run();
              });
        });
  }
}
