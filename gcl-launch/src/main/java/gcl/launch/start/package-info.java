/**
 * Starting processes. A launch is a value that becomes a shell command, which is then run or
 * printed.
 */
package gcl.launch.start;
