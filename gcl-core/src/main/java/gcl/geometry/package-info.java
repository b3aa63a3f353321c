/**
 * Who owns which cells: immutable values, with no memory and no messages. Indices are global and
 * count from 0, and an axis that a grid lacks has the one index 0.
 */
package gcl.geometry;
