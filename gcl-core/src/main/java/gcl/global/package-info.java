/**
 * Operations on a whole field: sums and extremes that have the same bits on any number of ranks,
 * copies between decompositions, and the coarse grids of multigrid.
 */
package gcl.global;
