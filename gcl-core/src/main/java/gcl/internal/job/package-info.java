/** Picks the transport, and starts a job on it. */
package gcl.internal.job;
