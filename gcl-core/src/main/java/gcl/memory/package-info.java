/** How values lie in memory: their types and the layout of a field. */
package gcl.memory;
