/** The library's own way to make the values that a solver only reads. */
package gcl.make;
