package gcl.stencil;

import gcl.stencil.internal.run.BlockRunner;

/**
 * A stencil on all blocks of a {@link gcl.grid.BlockGrid}, from {@code Stencil.of(grid, bodies)}.
 * Each block has a body of its own, which follows the rules of a {@link Stencil}.
 *
 * {@snippet :
 * BlockStencil smooth = Stencil.of(sphere, block -> (i, j, k) ->
 *     next.on(block).set(i, j, (q.on(block).get(i - 1, j) + q.on(block).get(i + 1, j)) / 2));
 * smooth.run();
 * }
 */
public final class BlockStencil {
  private final BlockRunner runner;

  BlockStencil(BlockRunner runner) {
    this.runner = runner;
  }

  /**
   * Does one exchange of the ghosts that any block's body reads, with their boundaries, and applies
   * the bodies to the owned cells. Collective.
   */
  public void run() {
    runner.run();
  }

  /** Waits until the vector code is in use. See {@link Stencil#warmUp}. */
  public void warmUp() {
    runner.warmUp();
  }

  /** Returns a few lines on the body of this rank's first block. */
  public String describe() {
    return runner.describe();
  }
}
