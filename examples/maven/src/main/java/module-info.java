/** A project that stays on the class path deletes this file. */
module org.example.solver {
  requires gcl.stencil;

  // The library reads the lambdas of this package's stencils.
  opens org.example.solver to
      gcl.stencil;
}
