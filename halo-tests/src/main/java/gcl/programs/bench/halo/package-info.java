/** {@code gcl bench halo}: our routes and transports, beside C programs that do the same work. */
package gcl.programs.bench.halo;
