/** One tile of a field, as redistributions and files take it. */
package gcl.internal.tile;
