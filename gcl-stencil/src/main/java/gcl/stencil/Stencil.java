package gcl.stencil;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.BlockGrid;
import gcl.grid.Grid;
import gcl.stencil.internal.run.Action;
import gcl.stencil.internal.run.BoxRunner;
import gcl.stencil.internal.run.SequenceRunner;
import gcl.stencil.internal.run.VersionCache;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/**
 * The body of a loop over a grid, compiled. Its result is that of calling the body for every cell,
 * to the bit.
 *
 * {@snippet :
 * Stencil smooth = Stencil.of((i, j, k) ->
 *     next.set(i, j, k, (u.get(i - 1, j, k) + u.get(i + 1, j, k)) / 2));
 * for (int step = 0; step < steps; step++) {
 *   smooth.run();
 *   u.swap(next);
 * }
 * }
 *
 * <p>A body may use fields, arithmetic, {@code Math}, branches, loops with constant bounds, local
 * arrays and records, tables and the user's own methods. Each run reads the user's numbers and
 * tables anew. A body that has a side effect, an index that depends on data or a read beyond the
 * halo, or that depends on the order of the cells, is refused with an {@link
 * IllegalArgumentException} that names its source line.
 *
 * <p>Making a stencil is not collective. One thread at a time may use it. Its exchanges and threads
 * close with its grid.
 */
public final class Stencil {
  /** What a stencil does at one cell. It is serializable only so that its code can be found. */
  @FunctionalInterface
  public interface Body extends Serializable {
    /** Writes fields at these global indices. */
    void at(int i, int j, int k);
  }

  /** What one cell adds to a reduction. It is serializable only so that its code can be found. */
  @FunctionalInterface
  public interface Expression extends Serializable {
    /** Returns the value at these global indices. */
    double at(int i, int j, int k);
  }

  final VersionCache cache;
  private final SequenceRunner onOwned;
  private final BoxRunner onBox;

  Stencil(VersionCache cache) {
    this.cache = cache;
    onOwned = new SequenceRunner(List.of(new Action.Apply(cache)));
    onOwned.check();
    onBox = new BoxRunner(cache);
  }

  /** Compiles a body. It covers the points that all its outputs have. */
  public static Stencil of(Body body) {
    return StencilSpec.PLAIN.of(body);
  }

  /** Starts describing a stencil or a reduction that is limited to a box of global indices. */
  public static StencilSpec within(Box box) {
    return StencilSpec.PLAIN.within(box);
  }

  /** Starts describing a sweep up an axis. See {@link StencilSpec#up}. */
  public static StencilSpec up(Axis axis) {
    return StencilSpec.PLAIN.up(axis);
  }

  /** Starts describing a sweep down an axis. See {@link StencilSpec#up}. */
  public static StencilSpec down(Axis axis) {
    return StencilSpec.PLAIN.down(axis);
  }

  /** Compiles the exact sum of an expression, over the points that all its fields have. */
  public static StencilReduction sum(Expression term) {
    return StencilSpec.PLAIN.sum(term);
  }

  /** Compiles the least value of an expression, as {@link Math#min} has it. */
  public static StencilReduction min(Expression term) {
    return StencilSpec.PLAIN.min(term);
  }

  /** Compiles the greatest value of an expression, as {@link Math#max} has it. */
  public static StencilReduction max(Expression term) {
    return StencilSpec.PLAIN.max(term);
  }

  /**
   * Compiles a body for each of this rank's blocks. It reaches a field's part with {@code
   * field.on(block)}. This is not collective.
   */
  public static BlockStencil of(BlockGrid grid, Function<Grid, Body> bodies) {
    return StencilSpec.PLAIN.of(grid, bodies);
  }

  /** Compiles the exact sum over all blocks, given each one's expression. */
  public static StencilReduction sum(BlockGrid grid, Function<Grid, Expression> terms) {
    return StencilSpec.PLAIN.sum(grid, terms);
  }

  /** Compiles the minimum over all blocks, given each block's expression. */
  public static StencilReduction min(BlockGrid grid, Function<Grid, Expression> terms) {
    return StencilSpec.PLAIN.min(grid, terms);
  }

  /** Compiles the maximum over all blocks, given each block's expression. */
  public static StencilReduction max(BlockGrid grid, Function<Grid, Expression> terms) {
    return StencilSpec.PLAIN.max(grid, terms);
  }

  /**
   * Exchanges the ghosts that the body reads, with their boundaries, and applies it to the owned
   * cells. Collective.
   */
  public void run() {
    onOwned.repeat(1);
  }

  /**
   * Applies the body to a box on this rank, with no exchange. The box may include ghosts, and is
   * cut to the stencil's {@linkplain #within limit}. This is not collective.
   *
   * @throws IndexOutOfBoundsException if the body would leave a field; nothing is written then
   * @throws IllegalArgumentException if it cuts the columns of a sweep
   * @throws IllegalStateException if it would touch cells that an open exchange holds
   */
  public void run(Box box) {
    onBox.run(box);
  }

  /**
   * Waits until the vector code is in use, as a benchmark should. Without this call a stencil runs
   * as scalar code while the JIT works. It changes no field, and is not collective.
   */
  public void warmUp() {
    cache.warmUp();
  }

  /** Returns a few lines on its footprint, exchanges, vector width and bytes for each cell. */
  public String describe() {
    return cache.describe();
  }
}
