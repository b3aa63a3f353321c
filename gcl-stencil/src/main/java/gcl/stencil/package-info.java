/**
 * A solver's loop body as a lambda, which the library compiles to vector code and runs with the
 * halo exchange that it needs. Start at {@link gcl.stencil.Stencil}.
 */
package gcl.stencil;
