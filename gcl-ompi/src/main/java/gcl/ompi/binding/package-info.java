/** The transport's few MPI calls, made through Open MPI's Java bindings. */
package gcl.ompi.binding;
