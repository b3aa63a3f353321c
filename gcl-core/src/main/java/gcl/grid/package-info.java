/** A decomposition on a communicator, and the fields on it. */
package gcl.grid;
