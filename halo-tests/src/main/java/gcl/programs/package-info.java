/**
 * The programs that check and time the library, one to a package. Each is a {@code
 * gcl.launch.command.Command} that {@code module-info.java} provides.
 */
package gcl.programs;
