/**
 * Runs a plan: one link to each neighbouring rank, the copies within the rank, and the boundaries.
 */
package gcl.internal.exchange;
