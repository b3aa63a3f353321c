/** Grids that keep only their active cells. */
package gcl.sparse;
