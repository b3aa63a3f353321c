/**
 * Ranks as MPI processes, on either binding. {@link gcl.transport.mpi.MpiRuntime} starts and
 * finalises MPI, once for the process, and opens a {@link gcl.transport.mpi.MpiTransport} for each
 * job.
 */
package gcl.transport.mpi;
