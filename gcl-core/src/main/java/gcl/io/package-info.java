/**
 * Fields in files: {@link gcl.io.NetcdfWriter} for output, {@link gcl.io.NetcdfReader} and {@link
 * gcl.io.RawVolume} for other programs' data, and {@link gcl.io.Checkpoint} for restarts.
 *
 * <p>Calls that touch a file are collective, take the same arguments on all ranks, and need a file
 * system that all ranks share. They fail on every rank alike: with {@link IllegalArgumentException}
 * for a path or a file that will not do, and with {@link gcl.error.FileException} when the system
 * fails. Reading a field sets its owned cells, as a solver's own loop does. While such a call
 * lasts, no other thread of the rank may call the library.
 */
package gcl.io;
