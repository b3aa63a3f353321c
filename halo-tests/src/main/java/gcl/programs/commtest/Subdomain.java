package gcl.programs.commtest;

import gcl.geometry.Box;

/**
 * A box of cells with ghosts of its own. A rank has one, or on the cubed sphere any number.
 *
 * @param part its number in the decomposition of its tile, which with one tile is its rank
 */
record Subdomain(int rank, int tile, int part, Box owned) {}
