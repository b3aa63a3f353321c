package gcl.programs.bench.stencil;

/**
 * A loop body on its fields. A step writes its outputs from inputs that never change, so any number
 * of steps leaves the same finite values. It exchanges nothing.
 */
interface TimedKernel {
  /** Waits until the stencils run as vector code. */
  void warmUp();

  /** Does a step with the stencils. */
  void run();

  /**
   * Does a step by calling the same bodies from plain loops. Each kernel has loops of its own, as
   * the JIT would not inline a body into a loop that had called others.
   */
  void runPlainLoops();
}
