/**
 * Ranks as threads of one JVM. A sender drops a message in the receiver's inbox, and the receiver
 * alone matches messages with its receives, so matching needs no lock.
 */
package gcl.internal.transport.threads;
