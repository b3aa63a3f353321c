/**
 * The few MPI calls that the transport needs. The foreign-function API and Open MPI's Java bindings
 * each supply them. All data are bytes, and an error code becomes an {@link
 * gcl.transport.mpi.binding.MpiException}.
 */
package gcl.transport.mpi.binding;
