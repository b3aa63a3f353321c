/**
 * Ranks as MPI processes, on either binding. {@link gcl.internal.transport.mpi.MpiRuntime} starts
 * and finalises MPI, once for the process, and opens a {@link
 * gcl.internal.transport.mpi.MpiTransport} for each job.
 */
package gcl.internal.transport.mpi;
