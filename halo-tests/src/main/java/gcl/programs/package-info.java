/**
 * The programs that check and time the library, one to a package. Each is a {@code
 * gcl.launch.command.Command} that {@code module-info.java} provides. This package has what they
 * share, such as the {@code StepTimer}.
 */
package gcl.programs;
