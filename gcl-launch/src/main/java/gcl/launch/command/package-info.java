/** What a command of {@code gcl} implements, and what it is given to do its work. */
package gcl.launch.command;
