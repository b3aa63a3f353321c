/**
 * Operations on a whole field: sums and extremes that have the same bits on any number of ranks,
 * and copies between decompositions.
 */
package gcl.global;
