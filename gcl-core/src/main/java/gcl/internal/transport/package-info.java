/**
 * The interface to other ranks, which threads and MPI implement, and the one way to wait for them.
 */
package gcl.internal.transport;
