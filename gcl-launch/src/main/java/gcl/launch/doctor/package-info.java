/** {@code gcl doctor}: what this machine has, what is in force, and how to get what is missing. */
package gcl.launch.doctor;
