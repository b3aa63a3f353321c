/** Runs a plan: one link to each neighbouring rank, and the copies within the rank. */
package gcl.route;
