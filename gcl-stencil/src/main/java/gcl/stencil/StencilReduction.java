package gcl.stencil;

import gcl.stencil.internal.run.RunnableReduction;

/**
 * The sum, minimum or maximum of an expression over a grid, from {@link Stencil#sum}, {@link
 * Stencil#min} or {@link Stencil#max}. It has the same bits on any number of ranks and cores, and
 * needs no temporary field.
 */
public final class StencilReduction {
  private final RunnableReduction runner;

  StencilReduction(RunnableReduction runner) {
    this.runner = runner;
  }

  /**
   * Exchanges the ghosts that the expression reads, and returns the result on every rank.
   * Collective. A NaN makes the result NaN. The minimum of no points is positive infinity, and
   * their maximum negative infinity.
   */
  public double run() {
    return runner.run();
  }

  /** Waits until the vector code is in use. See {@link Stencil#warmUp}. */
  public void warmUp() {
    runner.warmUp();
  }

  /** Returns a few lines on its footprint, exchanges, vector width and bytes for each cell. */
  public String describe() {
    return runner.describe();
  }
}
