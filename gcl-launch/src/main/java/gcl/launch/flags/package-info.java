/**
 * Declaring flags and reading them, alike for every command. Apache Commons CLI does the parsing.
 */
package gcl.launch.flags;
