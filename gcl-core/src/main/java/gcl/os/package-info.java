/**
 * What the operating system offers beyond the JDK. Where an extra is missing, the library does
 * without it.
 */
package gcl.os;
