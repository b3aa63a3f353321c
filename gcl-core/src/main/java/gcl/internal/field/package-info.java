/**
 * The inside of grids and fields: their memory, who may touch it now, and the host's view of it.
 */
package gcl.internal.field;
