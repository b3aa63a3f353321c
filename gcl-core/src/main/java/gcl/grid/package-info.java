/** A decomposition or a mesh on a communicator, the fields on it, their boundaries, and devices. */
package gcl.grid;
