/**
 * The default binding: finds the system's MPI library and calls it through the foreign-function
 * API, in whichever of the three ABIs it speaks.
 */
package gcl.internal.transport.mpi.foreign;
