package gcl.stencil.internal.run;

/** A reduction on a grid or on blocks, as {@link gcl.stencil.StencilReduction} shows it. */
public interface RunnableReduction {
  /** Returns the result. Collective. */
  double run();

  void warmUp();

  String describe();
}
