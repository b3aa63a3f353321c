/**
 * Starting processes. A {@code Site} turns a profile into a {@code Launch}, which is a value that
 * becomes a shell command, which is then run or printed.
 */
package gcl.launch.start;
