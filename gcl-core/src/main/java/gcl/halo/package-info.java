/** The halo exchange: plan it once, then run it at every step. */
package gcl.halo;
