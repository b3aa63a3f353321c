/** {@code gcl bundle}: all of {@code gcl} in one archive, for hosts that have no JDK. */
package gcl.launch.bundle;
