import org.jspecify.annotations.NullMarked;

/** Loop bodies that run as fast as C, and exchange their own halos. Start at {@code Stencil}. */
@NullMarked
@SuppressWarnings("module") // our other modules are compiled after this one
module gcl.stencil {
  requires transitive gcl.core;
  requires jdk.management;
  requires static org.jspecify;

  exports gcl.stencil;
  exports gcl.stencil.internal.cpu to
      gcl.launch;
}
