/**
 * The few MPI calls that the transport needs. The foreign-function API and Open MPI's Java bindings
 * each supply them. All data are bytes, and an error code becomes an {@link
 * gcl.internal.transport.mpi.binding.MpiException}.
 */
package gcl.internal.transport.mpi.binding;
