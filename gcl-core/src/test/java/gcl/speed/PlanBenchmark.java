package gcl.speed;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.grid.Grid;
import gcl.internal.plan.GhostSpec;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Planner;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Decomposing a grid, and planning one rank's exchange of 50 fields on it. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class PlanBenchmark {
  /** The ranks along x, and along y. */
  @Param({"4", "1000"})
  public int side;

  @Benchmark
  public Plan plan() {
    Decomposition grid =
        Grid.of(64 * side, 112 * side, 60)
            .periodic(X, Y)
            .ranks(side, side, 1)
            .decompose(side * side);
    var need = new GhostSpec(grid.axes(), Halo.of(3, 3, 0), true, GhostSpec.EVERYWHERE);
    return Planner.halo(grid, side * side / 2, Collections.nCopies(50, need));
  }
}
