/** {@code gcl run}: loads a user's source file, class or jar and calls its {@code main}. */
package gcl.launch.run;
