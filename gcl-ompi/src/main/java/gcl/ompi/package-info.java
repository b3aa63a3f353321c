/** Lets a program that already uses Open MPI's Java bindings hand over a communicator. */
package gcl.ompi;
