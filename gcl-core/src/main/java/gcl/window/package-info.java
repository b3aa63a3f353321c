/**
 * One-sided communication: a rank reads and writes another's memory without that rank taking part.
 * Start at {@link gcl.window.Window}.
 */
package gcl.window;
