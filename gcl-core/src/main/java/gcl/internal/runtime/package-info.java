/**
 * The communicator, written once for every transport. Collectives are made of messages on the
 * transport's wire, in a fixed order, so their results have the same bits everywhere.
 */
package gcl.internal.runtime;
