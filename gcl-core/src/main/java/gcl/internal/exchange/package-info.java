/**
 * Runs a plan. Start at {@link gcl.internal.exchange.Exchange}, which has an executor for the
 * fields on the host, with one link to each neighbouring rank, and another for those on a device.
 */
package gcl.internal.exchange;
