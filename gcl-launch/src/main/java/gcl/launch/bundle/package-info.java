/** {@code gcl bundle}: all of {@code gcl} in one archive, for nodes that have no JDK. */
package gcl.launch.bundle;
