/** {@code gcl bench checkpoint}, which times a checkpoint beside a plain write of a file. */
package gcl.programs.bench.checkpoint;
