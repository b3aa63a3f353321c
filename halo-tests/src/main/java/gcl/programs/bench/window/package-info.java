/** {@code gcl bench shift} and {@code gcl bench overlap}: the speed of one-sided communication. */
package gcl.programs.bench.window;
