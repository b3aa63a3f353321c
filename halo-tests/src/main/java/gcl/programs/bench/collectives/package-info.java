/** {@code gcl bench collectives}: the time of each of the communicator's operations, beside C's. */
package gcl.programs.bench.collectives;
