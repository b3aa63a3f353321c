package gcl.stencil.internal.run;

import gcl.grid.GridField;

/** One thing that a sequence does. */
public sealed interface Action {
  /** Runs a stencil. */
  record Apply(VersionCache cache) implements Action {}

  /** Trades the contents of two fields. */
  record Swap(GridField one, GridField other) implements Action {
    void run() {
      one.swap(other);
    }
  }
}
