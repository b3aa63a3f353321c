package gcl.stencil;

import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.BlockGrid;
import gcl.grid.Grid;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.analysis.Sweep;
import gcl.stencil.internal.cpu.Thresholds;
import gcl.stencil.internal.run.BlockRunner;
import gcl.stencil.internal.run.ReductionRunner;
import gcl.stencil.internal.run.Source;
import gcl.stencil.internal.run.VersionCache;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Where a stencil runs, and in which order. It is immutable: each method returns a copy. */
public final class StencilSpec {
  static final StencilSpec PLAIN =
      new StencilSpec(IterationDomain.EVERYWHERE, Optional.empty(), Thresholds.DEFAULT);

  private final Box limit;
  private final Optional<Sweep> sweep;
  private final Thresholds thresholds;

  StencilSpec(Box limit, Optional<Sweep> sweep, Thresholds thresholds) {
    this.limit = limit;
    this.sweep = sweep;
    this.thresholds = thresholds;
  }

  /**
   * Keeps the cells in a box of global indices, which is the same on all ranks. It may reach beyond
   * the domain.
   */
  public StencilSpec within(Box box) {
    return new StencilSpec(limit.intersect(box), sweep, thresholds);
  }

  /**
   * Visits the cells of each column along an axis in ascending order. The body may then read the
   * column that it writes: cells already visited hold their new values, and the others their old
   * ones. The axis must not be split over ranks.
   */
  public StencilSpec up(Axis axis) {
    return sweeping(new Sweep(axis, true));
  }

  /** Visits the cells of each column along an axis in descending order. See {@link #up}. */
  public StencilSpec down(Axis axis) {
    return sweeping(new Sweep(axis, false));
  }

  /** Compiles a body. See {@link Stencil#of}. */
  public Stencil of(Stencil.Body body) {
    return new Stencil(compile(body, Stencil.Body.class, void.class));
  }

  /** Compiles a sum. See {@link Stencil#sum}. */
  public StencilReduction sum(Stencil.Expression term) {
    return reduction(term, Reduction.SUM);
  }

  /** Compiles a minimum. See {@link Stencil#min}. */
  public StencilReduction min(Stencil.Expression term) {
    return reduction(term, Reduction.MIN);
  }

  /** Compiles a maximum. See {@link Stencil#max}. */
  public StencilReduction max(Stencil.Expression term) {
    return reduction(term, Reduction.MAX);
  }

  /** Compiles a body for each block. See {@link Stencil#of(BlockGrid, Function)}. */
  public BlockStencil of(BlockGrid grid, Function<Grid, Stencil.Body> bodies) {
    return new BlockStencil(compile(grid, bodies, Stencil.Body.class, void.class));
  }

  /** Compiles a sum over all blocks, given each one's expression. */
  public StencilReduction sum(BlockGrid grid, Function<Grid, Stencil.Expression> terms) {
    return reduction(grid, terms, Reduction.SUM);
  }

  /** Compiles the minimum over all blocks, given each block's expression. */
  public StencilReduction min(BlockGrid grid, Function<Grid, Stencil.Expression> terms) {
    return reduction(grid, terms, Reduction.MIN);
  }

  /** Compiles the maximum over all blocks, given each block's expression. */
  public StencilReduction max(BlockGrid grid, Function<Grid, Stencil.Expression> terms) {
    return reduction(grid, terms, Reduction.MAX);
  }

  private StencilSpec sweeping(Sweep next) {
    if (sweep.isPresent()) {
      throw new IllegalArgumentException(
          "a stencil cannot sweep both %s and %s; make one for each".formatted(sweep.get(), next));
    }
    return new StencilSpec(limit, Optional.of(next), thresholds);
  }

  private StencilReduction reduction(Stencil.Expression term, Reduction reduction) {
    requireNoSweep();
    return new StencilReduction(
        new ReductionRunner(compile(term, Stencil.Expression.class, double.class), reduction));
  }

  private StencilReduction reduction(
      BlockGrid grid, Function<Grid, Stencil.Expression> terms, Reduction reduction) {
    requireNoSweep();
    return new StencilReduction(
        compile(grid, terms, Stencil.Expression.class, double.class).reducing(reduction));
  }

  private void requireNoSweep() {
    if (sweep.isPresent()) {
      throw new IllegalArgumentException(
          "a reduction is the same in any order; leave out up() and down()");
    }
  }

  private BlockRunner compile(
      BlockGrid grid, Function<Grid, ?> bodies, Class<?> type, Class<?> result) {
    List<VersionCache> caches = new ArrayList<>();
    for (Grid block : grid.blocks()) {
      caches.add(compile(bodies.apply(block), type, result));
    }
    return new BlockRunner(grid, caches);
  }

  private VersionCache compile(Object body, Class<?> type, Class<?> result) {
    return new VersionCache(
        new Source(Objects.requireNonNull(body), type, result, caller(), limit, sweep, thresholds));
  }

  /** Returns the file and line of the user's call. */
  private static String caller() {
    Set<String> own = Set.of(Stencil.class.getName(), StencilSpec.class.getName());
    StackWalker.StackFrame frame =
        StackWalker.getInstance()
            .walk(frames -> frames.filter(one -> !own.contains(one.getClassName())).findFirst())
            .orElseThrow();
    return Objects.requireNonNullElse(frame.getFileName(), frame.getClassName())
        + (frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "");
  }
}
