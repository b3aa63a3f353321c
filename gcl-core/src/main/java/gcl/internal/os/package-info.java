/**
 * What the operating system offers beyond the JDK. Where an extra is missing, the library does
 * without it. {@link gcl.internal.os.Destination} guards the paths of all outputs.
 */
package gcl.internal.os;
