/** Particles in a box that the ranks share: their migration, their ghosts and their exchanges. */
package gcl.particle;
