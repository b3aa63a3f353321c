package gcl.stencil.internal.lift;

/** An element, an object's field or a cell, which the body may assign on just some of its paths. */
final class GuardedVariable {
  private final SymbolicValue initial;
  private SymbolicValue assigned;
  private Condition where = Condition.NEVER;

  GuardedVariable(SymbolicValue initial) {
    this.initial = initial;
    this.assigned = initial;
  }

  /** Returns what it holds on the path that is being lifted. */
  SymbolicValue read(Lifting lifting) {
    return lifting.choose(lifting.conditions.simplify(where, lifting.path), assigned, initial);
  }

  void write(Lifting lifting, SymbolicValue value) {
    where = lifting.conditions.or(where, lifting.path);
    assigned = lifting.choose(lifting.conditions.simplify(lifting.path, where), value, assigned);
  }
}
