/**
 * The halo exchange of a grid or a mesh, and its reverse: plan it once, then run it at every step.
 * Start at {@link gcl.halo.HaloExchange}.
 */
package gcl.halo;
