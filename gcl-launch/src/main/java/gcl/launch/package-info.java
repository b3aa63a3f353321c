/**
 * The entry point of {@code gcl}: picks the command, prints help, and turns what goes wrong into a
 * message and an exit status.
 */
package gcl.launch;
